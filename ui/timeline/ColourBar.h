#pragma once

#include "ui/model/Session.h"
#include "ui/timeline/Timeline.h"

#include <QWidget>

class QComboBox;

namespace heddle::ui {

/// What the timelines of a session are coloured by. Each file starts with what suits it.
class ColourChoice : public QObject {
    Q_OBJECT

public:
    static ColourChoice& of(Session& session);

    ColourBy get() const;
    void set(ColourBy by);
    bool offersSource() const;

signals:
    void changed();

private:
    explicit ColourChoice(Session& session);

    const TraceState& m_trace;
    std::optional<ColourBy> m_chosen;
};

/// "Colour by", and as much of the timeline's legend as fits beside it.
class ColourBar : public QWidget {
    Q_OBJECT

public:
    ColourBar(ColourChoice& choice, const Timeline& timeline, QWidget* parent);

    /// After the timeline's colouring has changed.
    void refresh();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ColourChoice& m_choice;
    const Timeline& m_timeline;
    QComboBox* m_choices;
};

} // namespace heddle::ui
