"""The orders that only top-down agents take."""

from dataclasses import dataclass

from ..agents.driver import Driver
from ..agents.orders import Order
from .driver import CrowdDriver


def _top_down(driver: Driver) -> CrowdDriver:
    assert isinstance(driver, CrowdDriver)
    return driver


@dataclass
class Hold(Order):
    def begin(self, driver: Driver) -> None:
        _top_down(driver).hold()
