"""The Metrics panel: held-out scores, what to do next, each category's threshold, and the learning curve."""

from lvm_core.analysis.model_coders import model_names
from lvm_core.tables.levels import levels
from lvm_gui.panels.metrics.learning import LearningPage
from lvm_gui.panels.metrics.scores import ScoresPage
from lvm_gui.panels.metrics.standings import StandingsPage
from lvm_gui.panels.metrics.threshold import ThresholdPage
from lvm_gui.widgets.basics import Choice, column, row
from lvm_gui.widgets.panel import Need, Panel
from lvm_gui.widgets.segments import Segments
from lvm_gui.workspace import Workspace


class MetricsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.scores, self.standings = ScoresPage(workspace), StandingsPage(workspace)
        self.threshold, self.learning = ThresholdPage(workspace), LearningPage(workspace)
        pages = {
            "Scores": self.scores,
            "Next steps": self.standings,
            "Thresholds": self.threshold,
            "Learning curve": self.learning,
        }
        self.segments = Segments(pages, self.invalidate)
        self.model, self.level = Choice(self.invalidate), Choice(self.invalidate)
        self.model.setAccessibleName("Model")
        self.level.setAccessibleName("Level of the codebook")
        self._has_guided = False
        self.scores.category_chosen.connect(self._show_threshold)
        self.scores.nothing_to_score.connect(self._guide)
        workspace.opened.connect(self._forget)
        self.set_body(column(row(self.model, self.level), self.segments), scrolls=True)

    def lacks(self) -> Need | None:
        workspace = self.workspace
        if workspace.results and workspace.results.run.previewed is not None:
            return Need("The model is at work. You can go on reading meanwhile.")
        return None if model_names(workspace.project, workspace.results) else self.lacks_model()

    def refresh(self) -> None:
        workspace = self.workspace
        names = model_names(workspace.project, workspace.results)
        self.model.offer((name, name) for name in names)
        self.model.setVisible(any(names.values()))
        results = None if names[self.model.value] else workspace.results
        for page in self.standings, self.threshold, self.learning:
            self.segments.switch.offer(page, results is not None)
        self.segments.switch.setVisible(results is not None)
        found = {
            level.title: level
            for level in levels(results.categories if results else workspace.corpus.categories)
        }
        self.level.offer((title, title) for title in found)
        self.level.setVisible(len(found) > 1 and self.segments.current is not self.learning)
        level, current = found[self.level.value], self.segments.current
        if current is self.scores:
            self.scores.refresh(self.model.value, level)
        elif results and current is self.standings:
            self.standings.refresh(results, level.columns)
        elif results and current is self.threshold:
            self.threshold.refresh(results, level.columns)
        elif results:
            self.learning.refresh(results)

    def show_scores(self) -> None:
        self.segments.choose(self.scores)

    def _forget(self) -> None:
        self._has_guided = False
        self.show_scores()

    def _guide(self) -> None:
        """Once for each project, the page that says what to do takes the place of empty scores."""
        if not self._has_guided and self.segments.current is self.scores:
            self._has_guided = True
            self.segments.choose(self.standings)

    def _show_threshold(self, column: int) -> None:
        self.threshold.choose(column)
        self.segments.choose(self.threshold)
