#pragma once

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>

namespace heddle::test {

bool registerSuite(const char* name, std::function<std::unique_ptr<QObject>()> make);

/// A file under resources/, in the source tree or in a bundle that is the working directory.
QString resourcePath(const QString& relative);
/// A program that is built beside the tests.
QString programPath(const QString& name);

} // namespace heddle::test

/// Adds a QtTest class to its folder's test program. The class has the name of its file.
#define HEDDLE_TEST(Class)                                                                                             \
    [[maybe_unused]] const bool registered##Class =                                                                    \
        heddle::test::registerSuite(#Class, [] { return std::make_unique<Class>(); });
