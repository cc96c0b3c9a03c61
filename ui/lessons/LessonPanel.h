#pragma once

#include "ui/lessons/LessonPlayer.h"

#include <QWidget>

class QBoxLayout;

namespace heddle::ui {

/// The column that shows the open lesson's step: what to read, to predict and to do, and then what came of it.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(LessonPlayer& player);

    /// What the last page leads on to. Empty for nothing.
    void setFollowingTitle(const QString& title) { m_following = title; }

signals:
    void restartWanted();
    void followingWanted();

private:
    void rebuild();
    QStringList contentsKey() const;
    void addHeader(QBoxLayout& column);
    void addStep(QBoxLayout& column);
    void addQuestion(QBoxLayout& column);
    void addTasks(QBoxLayout& column);
    void addResult(QBoxLayout& column);
    void addTakeaways(QBoxLayout& column);
    void addDetour(QBoxLayout& column);
    void addFooter(QBoxLayout& column);

    LessonPlayer& m_player;
    QWidget* m_page = nullptr;
    QStringList m_key;
    QString m_following;
};

} // namespace heddle::ui
