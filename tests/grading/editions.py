"""The tiny lesson's source, and a later edition of it with one more exercise."""

from pathlib import Path

SCRIPT = Path(__file__).with_name("tiny_lesson.py").read_text(encoding="utf-8")
CUBE = """
# %% answer="91.3"
def cube(x):
    ### BEGIN SOLUTION
    return x**3
    ### END SOLUTION

# %% test="91.3" points=4
check("91.3", cube)
"""
DECLARED = 'exercise("91.3", "Cube", hints=["Three times."])(expecting(lambda x: x**3))\n'
WITH_CUBE = SCRIPT.replace('quick_check("91.a"', f'{DECLARED}quick_check("91.a"') + CUBE
