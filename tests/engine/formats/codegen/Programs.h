#pragma once

#include <QDir>
#include <QStringList>

namespace heddle::test {

struct Outcome {
    /// -1 if it did not start, crashed or ran out of time.
    int status = -1;
    QString output;
    QString errors;
    /// The command and all that it said.
    QString transcript;
};

/// Any thread may call these.
Outcome runProgram(const QString& program, const QStringList& arguments, const QString& folder = {});
Outcome runHeddle(const QStringList& arguments);
/// Runs the command in the first comment of an exported .cu file, with `extra` after it, and at that standard.
Outcome buildAsItSays(const QString& file, const QString& extra = {}, const QString& standard = "c++20");
inline constexpr const char* strictOptions = "-Werror all-warnings -Xcompiler -Wall,-Werror";
/// Writes documents/project into the folder, exports its pair, and builds build/program with CMake.
Outcome buildProject(const QDir& folder);

/// Empty if heddle can run a graph here.
QString whyNoGpu();
/// Empty if there is none.
QString nvccPath();
QByteArray contentsOf(const QString& path);
void writeFile(const QString& path, const QByteArray& bytes);
QStringList exampleDocuments();
/// Whether the example needs what cuda.core cannot express.
bool isBeyondPython(const QString& example);

/// Writes every-kind.heddle and what it links into the folder, and gives its path. It needs nvcc, and throws if that
/// fails.
QString writeEveryKind(const QDir& folder);

} // namespace heddle::test
