#pragma once

#include "engine/base/Error.h"

#include <filesystem>

namespace heddle::cuda {

/// This machine lacks the driver, a GPU or part of the toolkit.
class Unavailable : public Error {
public:
    using Error::Error;
};

/// The first of toolkit::toolkitRoots that is of CUDA 13 and has the headers. Throws Unavailable.
const std::filesystem::path& toolkitRoot();

/// A shared library that stays loaded for the life of the process.
class Library {
public:
    /// Throws Unavailable, with `advice` after the cause.
    static Library fromSystem(const std::string& file, std::string_view advice);
    static Library fromToolkit(const std::string& file);
    static Library cupti();
    /// Throws Error with the cause.
    static Library fromUser(const std::filesystem::path& file);

    template <class Function>
    Function* function(const char* name) const {
        return reinterpret_cast<Function*>(symbol(name));
    }

private:
    Library(void* handle, std::string file) : m_handle(handle), m_file(std::move(file)) {}
    void* symbol(const char* name) const;

    void* m_handle;
    std::string m_file;
};

} // namespace heddle::cuda

#define HEDDLE_QUOTE(name) #name

/// A function of a library that is opened at run time, looked up once. The header's macros choose its version.
#define HEDDLE_IMPORT(library, name)                                                                                   \
    ([] {                                                                                                              \
        static auto* const imported = (library).function<decltype(name)>(HEDDLE_QUOTE(name));                          \
        return imported;                                                                                               \
    }())
