"""For pvpython: play_history.py RUN.pvd SCREENSHOT_FOLDER. Prints the worst cell of each frame."""

import json
import sys

from paraview import simple

history = simple.OpenDataFile(sys.argv[1])
view = simple.CreateRenderView(ViewSize=[800, 560])
display = simple.Show(history, view, Representation="Surface With Edges")
assert list(display.ColorArrayName) == ["CELLS", "planish_quality"], "a history must open coloured by quality"

scene = simple.GetAnimationScene()
scene.UpdateAnimationUsingDataTimeSteps()
worst = []
for time in history.TimestepValues:
    scene.AnimationTime = time
    simple.Render(view)
    worst.append(history.CellData["planish_quality"].GetRange()[0])
    simple.SaveScreenshot(f"{sys.argv[2]}/history-{'first' if len(worst) == 1 else 'last'}.png", view)
print(json.dumps(worst))
