#pragma once

#include <QSplitter>

#include <vector>

namespace heddle::ui {

/// The parts of a panel: side by side in a strip, and one above the other in a column. The user can drag the lines
/// between them. They demand no room, so that a dock can have any size.
class Panes : public QSplitter {
public:
    struct Pane {
        QWidget* widget = nullptr;
        /// What it needs beside the others, with text of the usual size.
        int width = 0;
        /// Its share of any width that is left over.
        int stretch = 0;
        /// Its share of the height in a column.
        int weight = 1;
    };

    Panes(std::initializer_list<Pane> panes);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    int neededWidth() const;
    void share();

    std::vector<Pane> m_panes;
    bool m_isSharedByUser = false;
};

} // namespace heddle::ui
