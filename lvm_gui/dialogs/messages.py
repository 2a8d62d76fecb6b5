"""Tell the user something, or ask. Every error ends up in `show_error`."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMessageBox, QPushButton, QWidget

from lvm_core import __version__
from lvm_core.errors import InputError
from lvm_gui.widgets.basics import button, column, label, literal, row, with_role


def show_error(parent: QWidget | None, error: BaseException) -> None:
    if isinstance(error, InputError):
        inform(parent, str(error))
    elif isinstance(error, OSError) and error.strerror:
        inform(parent, f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")
    elif not _is_reporting():
        details = f"LVM Explorer {__version__}\n" + "".join(traceback.format_exception(error))
        text = "Something went wrong inside LVM Explorer. Your work is saved, and you can carry on."
        message = _message(parent, text, QMessageBox.Icon.Warning)
        message.setDetailedText(details)
        message.addButton(QMessageBox.StandardButton.Close)
        copy = message.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        message.open()


def inform(parent: QWidget | None, text: str) -> None:
    _message(parent, text, QMessageBox.Icon.Information).open()


def confirm(parent: QWidget, question: str, action: str, refusal: str = "Cancel") -> bool:
    message = _message(parent, question, QMessageBox.Icon.Question)
    message.addButton(QMessageBox.StandardButton.Cancel).setText(refusal)
    # It needs its parent at once: addButton alone does not keep PySide from deleting it.
    accept = with_role(QPushButton(literal(action), message), "primary")
    message.addButton(accept, QMessageBox.ButtonRole.AcceptRole)
    answers = []
    message.buttonClicked.connect(lambda clicked: answers.append(message.buttonRole(clicked)))
    message.exec()
    return QMessageBox.ButtonRole.AcceptRole in answers


def ask_for_text(parent: QWidget, title: str, question: str, text: str = "") -> str | None:
    """One line, without the space around it, or None if the user cancels."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    answer = QLineEdit(text)
    accept = button("OK", dialog.accept, "primary")
    accept.setDefault(True)
    dialog.setLayout(
        column(label(question), answer, row(None, button("Cancel", dialog.reject), accept), margins=16)
    )
    accepted = dialog.exec()
    dialog.deleteLater()
    return answer.text().strip() if accepted else None


def _is_reporting() -> bool:
    """An error in drawing would come back with each repaint, and pile up its messages."""
    shown = QApplication.topLevelWidgets()
    return any(isinstance(box, QMessageBox) and box.isVisible() and box.detailedText() for box in shown)


def _message(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    message = QMessageBox(icon, "LVM Explorer", "", parent=parent)
    if parent and icon != QMessageBox.Icon.Warning:
        message.setIconPixmap(parent.windowIcon().pixmap(44, 44))
    message.setTextFormat(Qt.TextFormat.PlainText)
    message.setText(text)
    message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    message.finished.connect(message.deleteLater)
    return message
