#pragma once

#include "engine/formats/heddle/Cursor.h"
#include "engine/model/Fields.h"
#include "engine/model/KernelFacts.h"
#include "engine/model/Snapshot.h"

/// The JSON form of each type that a field can have.
namespace heddle {

using OutJson = nlohmann::ordered_json;

void readValue(const Cursor& at, bool& value);
void readValue(const Cursor& at, int& value);
void readValue(const Cursor& at, std::uint32_t& value);
void readValue(const Cursor& at, std::uint64_t& value);
void readValue(const Cursor& at, std::string& value);
void readValue(const Cursor& at, Bytes& value);
void readValue(const Cursor& at, Number& value);
void readValue(const Cursor& at, Dim3& value);
void readValue(const Cursor& at, Position& value);
void readValue(const Cursor& at, BufferRef& value);
void readValue(const Cursor& at, BufferArgument& value);
void readValue(const Cursor& at, Argument& value);

template <class T>
    requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
OutJson writeValue(const T& value) {
    return value;
}

OutJson writeValue(Bytes value);
OutJson writeValue(const Number& value);
OutJson writeValue(const Dim3& value);
OutJson writeValue(const Position& value);
OutJson writeValue(const BufferRef& value);
OutJson writeValue(const BufferArgument& value);
OutJson writeValue(const Argument& value);

template <>
inline constexpr auto fieldsOf<Parameter> =
    std::tuple(Field{&Parameter::name, {"name"}}, Field{&Parameter::type, {"type"}}, Field{&Parameter::size, {"size"}},
               Field{&Parameter::offset, {"offset", {}, Presence::Optional}},
               Field{&Parameter::uses, {"uses", {}, Presence::Optional}},
               Field{&Parameter::isRestrict, {"restrict", {}, Presence::Optional}},
               Field{&Parameter::members, {"members", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<BuildSettings> =
    std::tuple(Field{&BuildSettings::files, {"files", {}, Presence::Optional}},
               Field{&BuildSettings::includes, {"includes", {}, Presence::Optional}},
               Field{&BuildSettings::defines, {"defines", {}, Presence::Optional}},
               Field{&BuildSettings::architecture, {"arch", {}, Presence::Optional}},
               Field{&BuildSettings::flags, {"compiler_flags", {}, Presence::Optional}},
               Field{&BuildSettings::hostSource, {"host_source", {}, Presence::Optional}},
               Field{&BuildSettings::libraries, {"libraries", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<Diagnostic> =
    std::tuple(Field{&Diagnostic::severity, {"severity"}}, Field{&Diagnostic::line, {"line"}},
               Field{&Diagnostic::message, {"message"}}, Field{&Diagnostic::file, {"file", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<Variable> =
    std::tuple(Field{&Variable::name, {"name"}}, Field{&Variable::symbol, {"symbol"}}, Field{&Variable::size, {"size"}},
               Field{&Variable::isConstant, {"constant", {}, Presence::Optional}},
               Field{&Variable::uses, {"uses", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<KernelFacts> =
    std::tuple(Field{&KernelFacts::name, {"name"}}, Field{&KernelFacts::symbol, {"symbol"}},
               Field{&KernelFacts::line, {"line"}}, Field{&KernelFacts::waits, {"waits", {}, Presence::Optional}},
               Field{&KernelFacts::triggers, {"triggers", {}, Presence::Optional}},
               Field{&KernelFacts::staticSharedMemory, {"static_shared", {}, Presence::Optional}},
               Field{&KernelFacts::maxThreads, {"most_threads", {}, Presence::Optional}},
               Field{&KernelFacts::requiredCluster, {"cluster", {}, Presence::Optional}},
               Field{&KernelFacts::file, {"file", {}, Presence::Optional}},
               Field{&KernelFacts::registers, {"registers", {}, Presence::Optional}},
               Field{&KernelFacts::usesGlobals, {"globals", {}, Presence::Optional}},
               Field{&KernelFacts::isPrecompiled, {"precompiled", {}, Presence::Optional}},
               Field{&KernelFacts::isMachineCode, {"machine_code", {}, Presence::Optional}},
               Field{&KernelFacts::isCall, {"call", {}, Presence::Optional}},
               Field{&KernelFacts::dynamicSharedUses, {"dynamic_shared", {}, Presence::Optional}},
               Field{&KernelFacts::requiredBlock, {"block", {}, Presence::Optional}},
               Field{&KernelFacts::gridCountsClusters, {"grid_of_clusters", {}, Presence::Optional}},
               Field{&KernelFacts::variables, {"variables", {}, Presence::Optional}},
               Field{&KernelFacts::parameters, {"parameters"}});

template <>
inline constexpr auto fieldsOf<RawArgument::Word> =
    std::tuple(Field{&RawArgument::Word::target, {"buffer"}},
               Field{&RawArgument::Word::byte, {"byte", {}, Presence::Optional}},
               Field{&RawArgument::Word::certainty, {"certainty", {}, Presence::Optional}},
               Field{&RawArgument::Word::isReadOnly, {"const", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<SavedTensor> =
    std::tuple(Field{&SavedTensor::address, {"address"}}, Field{&SavedTensor::role, {"role", {}, Presence::Optional}},
               Field{&SavedTensor::bornAt, {"born_at", {}, Presence::Optional}},
               Field{&SavedTensor::stack, {"stack", {}, Presence::Optional}},
               Field{&SavedTensor::isTypeInferred, {"inferred", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<SavedNode> = std::tuple(Field{&SavedNode::stack, {"stack", {}, Presence::Optional}},
                                                       Field{&SavedNode::after, {"after", {}, Presence::Optional}},
                                                       Field{&SavedNode::parent, {"parent", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<SourceLine> =
    std::tuple(Field{&SourceLine::kind, {"kind"}}, Field{&SourceLine::function, {"function"}},
               Field{&SourceLine::file, {"file", {}, Presence::Optional}},
               Field{&SourceLine::line, {"line", {}, Presence::Optional}},
               Field{&SourceLine::text, {"text", {}, Presence::Optional}},
               Field{&SourceLine::isInstalled, {"installed", {}, Presence::Optional}});
template <>
inline constexpr auto fieldsOf<Snapshot> =
    std::tuple(Field{&Snapshot::folder, {"folder"}}, Field{&Snapshot::host, {"host", {}, Presence::Optional}},
               Field{&Snapshot::id, {"id"}}, Field{&Snapshot::program, {"program"}}, Field{&Snapshot::gpu, {"gpu"}},
               Field{&Snapshot::launch, {"launch"}}, Field{&Snapshot::notes, {"notes", {}, Presence::Optional}},
               Field{&Snapshot::kernels, {"kernels"}}, Field{&Snapshot::frames, {"frames", {}, Presence::Optional}},
               Field{&Snapshot::stacks, {"stacks", {}, Presence::Optional}}, Field{&Snapshot::nodes, {"nodes"}});

template <class T>
concept Described = std::tuple_size_v<decltype(fieldsOf<T>)> > 0;

template <class Owner>
void readFields(const Cursor& object, Owner& owner);
template <class Owner>
void writeFields(OutJson& object, const Owner& owner);

template <Described T>
void readValue(const Cursor& at, T& value) {
    readFields(at, value);
    at.rejectOtherKeys();
}
template <Described T>
OutJson writeValue(const T& value) {
    OutJson object = OutJson::object();
    writeFields(object, value);
    return object;
}

template <class Tag>
void readValue(const Cursor& at, Name<Tag>& name) {
    readValue(at, name.text);
}
template <class Tag>
OutJson writeValue(const Name<Tag>& name) {
    return name.text;
}

template <Spelled E>
void readValue(const Cursor& at, E& value) {
    const auto parsed = at->is_string() ? parseEnum<E>(at->get_ref<const std::string&>()) : std::nullopt;
    if (!parsed) {
        at.expected(fmt::format("one of {}", fmt::join(spellings(value), ", ")));
    }
    value = *parsed;
}
template <Spelled E>
OutJson writeValue(E value) {
    return spell(value);
}

template <class T>
void readValue(const Cursor& at, std::optional<T>& value) {
    readValue(at, value.emplace());
}
template <class T>
OutJson writeValue(const std::optional<T>& value) {
    return writeValue(value.value());
}

template <class T>
void readValue(const Cursor& at, std::vector<T>& values) {
    values.resize(at.listSize());
    for (std::size_t index = 0; index < values.size(); ++index) {
        readValue(at.item(index), values[index]);
    }
}
template <class T>
OutJson writeValue(const std::vector<T>& values) {
    OutJson list = OutJson::array();
    for (const T& value : values) {
        list.push_back(writeValue(value));
    }
    return list;
}

template <class T>
T readAs(const Cursor& at) {
    T value{};
    readValue(at, value);
    return value;
}

template <class T>
T readRequired(const Cursor& object, std::string_view key) {
    return readAs<T>(object.required(key));
}

template <class T>
void readOptional(const Cursor& object, std::string_view key, T& value) {
    if (const auto at = object.optional(key)) {
        readValue(*at, value);
    }
}

template <class Owner>
void readFields(const Cursor& object, Owner& owner) {
    forEachField<Owner>([&](const auto& field) {
        if (field.info.presence == Presence::Required) {
            readValue(object.required(field.info.key), owner.*field.member);
        } else {
            readOptional(object, field.info.key, owner.*field.member);
        }
    });
}

template <class Owner>
bool isComputed(const Owner& owner, std::string_view key) {
    if constexpr (requires { owner.formulas; }) {
        return owner.formulas.contains(std::string(key));
    }
    return false;
}

/// Puts each formula in the place of its result.
void writeFormulas(OutJson& object, const Formulas& formulas);

template <class Owner>
void writeFields(OutJson& object, const Owner& owner) {
    [[maybe_unused]] static const Owner defaults{};
    forEachField<Owner>([&](const auto& field) {
        if (field.info.presence == Presence::Required || owner.*field.member != defaults.*field.member ||
            isComputed(owner, field.info.key)) {
            object[std::string(field.info.key)] = writeValue(owner.*field.member);
        }
    });
    if constexpr (requires { owner.formulas; }) {
        writeFormulas(object, owner.formulas);
    }
}

} // namespace heddle
