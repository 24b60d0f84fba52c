"""For pvpython: says what it finds in a list of pieces."""

import json
import sys

from paraview import simple

reader = simple.OpenDataFile(sys.argv[1])
reader.UpdatePipeline()
ranges = {array.Name: array.GetRange() for array in [*reader.CellData, *reader.PointData]}
print(json.dumps(ranges | {"cells": reader.GetDataInformation().GetNumberOfCells()}))
