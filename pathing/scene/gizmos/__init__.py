"""The tools that gizmos are drawn with: a canvas of marks, a picture of cells, and a panel."""
