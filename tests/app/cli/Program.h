#pragma once

#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace heddle::test {

struct Outcome {
    int status = -1;
    QString out;
    QString err;

    QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
    QStringList rules() const {
        QStringList names;
        for (const auto finding : json()["findings"].toArray()) {
            names << finding.toObject()["rule"].toString();
        }
        return names;
    }
    QByteArray transcript() const { return QString("status %1\n%2%3").arg(status).arg(out, err).toUtf8(); }
};

/// The first object of the list that has this value. Empty if there is none.
inline QJsonObject rowWith(const QJsonValue& rows, const QString& key, const QJsonValue& value) {
    for (const auto row : rows.toArray()) {
        if (row.toObject().value(key) == value) {
            return row.toObject();
        }
    }
    return {};
}

/// With no display. The arguments are parted by spaces.
inline void startIn(const QString& folder, QProcess& process, const QString& arguments, const QString& program) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder);
    process.start(program, arguments.split(' ', Qt::SkipEmptyParts));
}

inline Outcome runIn(const QString& folder, const QString& arguments, const QString& program = programPath("heddle")) {
    QProcess process;
    startIn(folder, process, arguments, program);
    const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace heddle::test
