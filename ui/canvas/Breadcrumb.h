#pragma once

#include "ui/canvas/Canvas.h"

#include <QMenu>

class QHBoxLayout;
class QPushButton;

namespace heddle::ui {

/// The way from the graph down to the scope on show. Each step leads back up, and the first and last choose
/// among graphs and bodies. After it comes what the picture leaves out.
class Breadcrumb : public QWidget {
    Q_OBJECT

public:
    Breadcrumb(Session& session, QMenu* graphs, Canvas& canvas);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Crumb {
        QString text;
        Scope scope;

        bool operator==(const Crumb&) const = default;
    };

    std::vector<Crumb> trail() const;
    QString note() const;
    void refresh();
    QPushButton* addCrumb(const QString& text, const QString& objectName, QMenu* menu = nullptr);
    void listBodies();

    Session& m_session;
    const Canvas& m_canvas;
    QMenu* m_graphs;
    QMenu* m_bodies;
    QHBoxLayout* m_layout;
    std::vector<Crumb> m_shown;
    QString m_note;
};

} // namespace heddle::ui
