"""The mathematics of the course, a module per topic. It imports NumPy and nothing else.

These bodies are what `solution` shows, so they assume clean arrays. `helpers.guard` reads their
annotations to convert lists and to refuse bad data before they run.
"""
