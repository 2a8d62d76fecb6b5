"""The Help menu."""

from functools import partial

from PySide6.QtGui import QKeySequence

from lvm_core import __version__
from lvm_gui.actions.menus import Action, Menu, open_dialog
from lvm_gui.dialogs.messages import inform

_ABOUT = (
    f"LVM Explorer {__version__}",
    "The latent value model is that of Takayama, Tomiura, Ishita, Oard, Fleischmann and Cheng (2014), "
    "“A Word-Scale Probabilistic Latent Variable Model for Detecting Human Values”, CIKM.",
    "Attribute selection follows Hartung and Frank (2011), “Exploring Supervised LDA Models for Assigning "
    "Attributes to Adjective-Noun Phrases”, EMNLP.",
    "The ready models learned from Touché23-ValueEval by Mirzakhmedova, Kiesel and others (2023), "
    "CC BY-SA 4.0. The attribute counts come from Wikipedia (CC BY-SA) and Princeton's WordNet 3.0.",
    "Attributes in context are learned from SemCor (Princeton University). "
    "Function words come from Snowball, Apache Lucene and Stopwords ISO.",
    "The example is fictional, model-written and model-labelled.",
)

MENU = Menu(
    "&Help",
    [
        Action(
            "manual",
            "&Manual",
            partial(open_dialog, "manual:show_manual"),
            QKeySequence.StandardKey.HelpContents,
        ),
        Action("about", "&About LVM Explorer", lambda window: inform(window, "\n\n".join(_ABOUT))),
    ],
)
