"""The `workbook` command and real JupyterLab, in Chromium."""

import os

import pytest

from .support.jupyterlab import CHROMIUM, browser, server

PIXELS = """image => {
    const canvas = Object.assign(document.createElement('canvas'), {width: 380, height: 150});
    canvas.getContext('2d').drawImage(image, 0, 0, 380, 150);
    return canvas.toDataURL();
}"""
STEADY = """image => { window.heights = new Set();
    const look = () => { heights.add(image.getBoundingClientRect().height); requestAnimationFrame(look) };
    look() }"""


@pytest.mark.skipif(not (CHROMIUM or os.environ.get("REQUIRE_BROWSER")), reason="no Chromium or Chrome is on PATH")
def test_solve_an_exercise_and_move_a_slider(tmp_path):
    from playwright.sync_api import expect

    assert CHROMIUM
    with server("--folder", tmp_path) as address, browser(address) as lab:
        assert lab.do("return panel.context.path") == "00_start_here.ipynb"
        lab.open("02_activation_functions.ipynb")
        lab.run(lab.find("import numpy"))
        exercise = lab.find("def sigmoid(")
        for body, verdict in [
            ("...", "Not started"),
            ("1 / 1 + np.exp(-x)", "parentheses"),
            ("1/(1+np.exp(-x))", "Passed"),
        ]:
            cell = lab.run(exercise, f"def sigmoid(x):\n    return {body}\ncheck(sigmoid)")
            expect(cell.locator(".jp-OutputArea")).to_contain_text(verdict)

        cell = lab.run(lab.find("labs.step_and_sigmoid"))
        expect(cell).to_contain_text("Ran your sigmoid")
        image = cell.locator("img.widget-image")

        def picture():
            lab.page.wait_for_timeout(200)
            lab.do("await panel.sessionContext.session.kernel.requestExecute({code: ''}).done")
            lab.page.wait_for_timeout(500)
            return image.evaluate(PIXELS)

        first = picture()
        assert image.evaluate("image => image.naturalWidth / image.clientWidth") >= 2
        image.evaluate(STEADY)
        cell.locator(".noUi-handle").first.focus()
        for _ in range(12):
            lab.page.keyboard.press("ArrowRight")
        assert picture() != first
        for _ in range(12):
            lab.page.keyboard.press("ArrowLeft")
        assert picture() == first  # the last of a burst of values is the one that shows
        assert lab.page.evaluate("heights.size") == 1

        cell = lab.run(exercise, "playground = labs.playground()\nplayground")
        cell.get_by_role("button", name="Play").click()
        script = (
            "import asyncio\nawait asyncio.sleep(1)\nprint(playground.playing, len(playground.experiment.history) > 4)"
        )
        expect(lab.run(lab.find("def tanh("), script).locator(".jp-OutputArea")).to_contain_text("True True")
