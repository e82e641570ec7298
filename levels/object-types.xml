<?xml version='1.0' encoding='UTF-8'?>
<objecttypes>
 <objecttype name="player" color="#ff2f80ff">
  <property name="blocks" type="int" default="8" />
  <property name="health" type="int" default="5" />
  <property name="radius" type="float" default="0.33" />
  <property name="speed" type="float" default="5.5" />
 </objecttype>
 <objecttype name="swarm" color="#fff5424f">
  <property name="count" type="int" default="1" />
  <property name="damage" type="int" default="1" />
  <property name="delay" type="float" default="0.0" />
  <property name="radius" type="float" default="0.22" />
  <property name="sight" type="float" default="0.0" />
  <property name="speed" type="float" default="4.2" />
 </objecttype>
 <objecttype name="brute" color="#fff0712f">
  <property name="count" type="int" default="1" />
  <property name="damage" type="int" default="2" />
  <property name="delay" type="float" default="0.0" />
  <property name="radius" type="float" default="0.72" />
  <property name="sight" type="float" default="0.0" />
  <property name="speed" type="float" default="3.2" />
 </objecttype>
 <objecttype name="guard" color="#ffc04fd6">
  <property name="count" type="int" default="1" />
  <property name="damage" type="int" default="1" />
  <property name="delay" type="float" default="0.0" />
  <property name="radius" type="float" default="0.36" />
  <property name="route" type="object" default="0" />
  <property name="sight" type="float" default="7.0" />
  <property name="speed" type="float" default="4.4" />
 </objecttype>
 <objecttype name="swimmer" color="#ff46c46b">
  <property name="count" type="int" default="1" />
  <property name="damage" type="int" default="1" />
  <property name="delay" type="float" default="0.0" />
  <property name="radius" type="float" default="0.33" />
  <property name="sight" type="float" default="10.0" />
  <property name="speed" type="float" default="2.6" />
  <property name="water_speed" type="float" default="6.5" />
 </objecttype>
 <objecttype name="wisp" color="#ffffe066">
  <property name="radius" type="float" default="0.28" />
  <property name="safe_distance" type="float" default="10.0" />
  <property name="speed" type="float" default="5.3" />
 </objecttype>
 <objecttype name="gem" color="#ffffb627" />
 <objecttype name="heart" color="#ffff5c8a" />
 <objecttype name="flare" color="#ff2f80ff">
  <property name="seconds" type="float" default="5.0" />
 </objecttype>
 <objecttype name="crate" color="#ffe0a458" />
 <objecttype name="block" color="#ff7fa3e8" />
 <objecttype name="door" color="#ffc9823f">
  <property name="open" type="bool" default="true" />
 </objecttype>
 <objecttype name="exit" color="#ff5fe08a" />
 <objecttype name="hint" color="#ffffffff">
  <property name="text" type="string" default="" />
 </objecttype>
 <objecttype name="route" color="#ffc04fd6" />
 <objecttype name="link" color="#ff5b2fd0">
  <property name="bidirectional" type="bool" default="true" />
  <property name="cost" type="float" default="0.0" />
 </objecttype>
</objecttypes>
