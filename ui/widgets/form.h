#pragma once

// Small pieces that keep the panels' forms alike.

#include "engine/base/files.h"
#include "engine/base/options.h"

#include <QLabel>

#include <functional>

class QComboBox;
class QPushButton;
class QVBoxLayout;

namespace priorscope::ui {

/// Never reads its text as markup, and never widens its parent. `role` picks a rule of the style sheet.
QLabel* plainLabel(const QString& text = {}, const char* role = "");

/// Gives `panel` a column layout that starts with a heading.
QVBoxLayout* startSection(QWidget* panel, const QString& heading);

/// Gives `group` a column of rows that lines up with those of the section that it is in.
QVBoxLayout* stackRows(QWidget* group, const std::vector<QWidget*>& rows);

/// Equally wide, side by side, as one widget that can be hidden.
QWidget* rowOf(const std::vector<QWidget*>& widgets);

QPushButton* button(const QString& objectName, const QString& text, const QString& help);

/// Is enabled when `action` is, and triggers it.
QPushButton* buttonFor(QAction* action, const QString& objectName);

/// `field` with a label to its left, as one widget that can be hidden.
QWidget* labelled(const QString& label, QWidget* field, std::optional<int> labelWidth = {});

/// Sections that scroll, with rules between them, above a footer that does not.
QWidget* sidebar(const std::vector<QWidget*>& sections, QLayout* footer, int width);

/// A combo box that is as wide as there is room, whatever its items.
QComboBox* comboBox(const QString& objectName, const QStringList& items = {});

/// An item that is not offered is left out of the list.
void offerItem(QComboBox* box, int index, bool offered);

QString helpText(const OptionInfo& info);

/// "40 seconds", "3 minutes", "2.5 hours".
QString durationText(double seconds);

Path toPath(const QString& fileName);
QString toText(const Path& path);

/// As the text of a menu item or a button, in which an ampersand would mark a key.
QString literal(QString text);

/// A name filter for the files that can be opened as pictures.
QString pictureFilter();
QString writablePictureFilter();

/// Shows a file dialog without blocking the event loop, in the folder that was last used.
void askForFile(QWidget* parent, const QString& title, const QString& filter,
                const std::function<void(const Path&)>& chosen);
void askForFolder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen);
/// The same for a file to write. A name without an extension gets that of `suggestion`.
void askWhereToSave(QWidget* parent, const QString& title, const QString& filter, const Path& suggestion,
                    const std::function<void(const Path&)>& chosen);

} // namespace priorscope::ui
