#include "engine/formats/codegen/Outline.h"

#include "engine/formats/codegen/Exportable.h"
#include "engine/model/Includes.h"
#include "engine/predict/TimedCopies.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace heddle::exporting {
namespace {

/// A path is bytes, and Python refuses a program that is not UTF-8, even in a comment.
std::string pathAsUtf8(const std::string& path) {
    using nlohmann::json;
    return json::parse(json(path).dump(-1, ' ', false, json::error_handler_t::replace));
}

/// What the code that adds the nodes calls by a fixed name.
Words namesInBuild(Language language, bool isListing) {
    const bool isCpp = language == Language::Cpp;
    Words taken =
        wordsIn(isCpp ? "graph exec stream params args deps dim3"
                      : "graph executable stream device builder edge np driver launch LaunchConfig GraphDefinition");
    if (!isListing) {
        taken.merge(supportFor(language).graph.names());
        taken.merge(
            wordsIn("buffers constants resources allocations variables nodes definition kernels events math time"));
    }
    return taken;
}

std::filesystem::path folderOf(const std::filesystem::path& file) {
    return weakly_canonical(absolute(file).parent_path());
}

} // namespace

Outline::Outline(Language language, const Document& document, const Graph& graph, ExportPaths paths)
    : m_language(language),
      m_document(document),
      m_topology(asExported(graph, document.build)),
      m_paths(std::move(paths)) {
    requireRunnable(document, m_topology);
    m_usersWords = language == Language::Cpp ? wordsToAvoid(document) : Words();
    nameConstants(graph);
    nameAll();
    // The slots are only read.
    for (const auto& node : m_topology.graph().nodes) {
        if (const Formulas* formulas = formulasOf(node->operation); formulas != nullptr && !formulas->empty()) {
            noteFormulas(numberSlots(const_cast<Operation&>(node->operation)), *formulas);
        }
    }
    for (const Buffer& buffer : document.buffers) {
        noteFormulas(numberSlots(const_cast<Buffer&>(buffer)), buffer.formulas);
    }
}

Outline::Outline(Language language, const Listable& listable)
    : m_language(language),
      m_document(listable.document),
      m_listable(&listable),
      m_topology(listable.document.graphs.front()),
      m_formulas(listable.unknownNumbers) {
    nameAll();
}

std::string Outline::origin() const {
    const std::string file = pathAsUtf8(m_paths.document.filename());
    return commentText(m_document.graphs.size() > 1
                           ? fmt::format("The CUDA graph {} of {}", m_topology.graph().name.text, file)
                           : "The CUDA graph of " + file);
}

Identifiers Outline::scope(Words taken) const {
    taken.insert(m_usersWords.begin(), m_usersWords.end());
    return Identifiers(m_language, std::move(taken));
}

void Outline::nameConstants(const Graph& graph) {
    const Words fixed = constantsBehindRepeats(m_document, graph);
    const ConstantValues values = evaluateConstants(m_document.constants);
    Identifiers names = scope({"Constants", "math"});
    for (const Constant& constant : m_document.constants) {
        const bool isDerived = std::ranges::any_of(parseExpression(constant.formula), [](const auto& item) {
            return std::holds_alternative<ConstantUse>(item);
        });
        const std::string& identifier = m_constants.emplace_back(NamedConstant{names.claim(constant.name)}).identifier;
        m_constantUses[constant.name] = {m_language,
                                         identifier + (isDerived && m_language == Language::Cpp ? "()" : ""),
                                         std::holds_alternative<double>(values.at(constant.name).value)};
    }
    for (std::size_t index = 0; index < m_constants.size(); ++index) {
        m_constants[index].isFixed = fixed.contains(m_document.constants[index].name);
        m_constants[index].term =
            termOf(m_document.constants[index].formula, m_language == Language::Python ? "self." : "");
    }
}

void Outline::nameAll() {
    const SourceFacts* facts = isListing() ? &**m_document.facts : m_document.currentFacts();
    Words taken = namesInBuild(m_language, isListing());
    for (const auto& node : m_topology.graph().nodes) {
        if (const auto* kernel = invocationOf(node->operation);
            kernel != nullptr && !m_kernels.contains(kernel->function)) {
            m_kernels[kernel->function] = facts->find(kernel->function);
            if (m_kernels[kernel->function] == nullptr) {
                throw Error(fmt::format("There is no kernel called \"{}\".", kernel->function.text));
            }
            taken.merge(m_language == Language::Cpp && isListing() ? wordsIn(kernel->function.text) : Words());
        }
    }
    m_names = scope(std::move(taken));
    // An export has a struct for each sort of name, and a listing has only variables.
    Identifiers kernels = scope({});
    Identifiers buffers = scope({"Buffers", "Allocations", "Variables"});
    Identifiers resources = scope(wordsIn("Resources Events Event Library makeEvent loadLibrary besideThisFile"));
    for (const auto& [name, found] : m_kernels) {
        m_kernelIdentifiers[name] =
            (isListing() && m_language == Language::Python ? m_names : kernels).claim(name.text);
    }
    nameBuffers(isListing() ? m_names : buffers);
    nameResources(isListing() ? m_names : resources);
    nameHandles();
}

void Outline::nameBuffers(Identifiers& names) {
    const std::set<BufferName> used = buffersUsedIn(m_topology.graph());
    const std::set<BufferName> escaping = escapingBuffers(m_topology);
    for (const Buffer& buffer : m_document.buffers) {
        if (used.contains(buffer.name) || (!buffer.variable.empty() && !isListing())) {
            m_bufferIndexes[buffer.name] = m_buffers.size();
            m_buffers.push_back({&buffer, names.claim(buffer.name.text), escaping.contains(buffer.name), isListing(),
                                 isListing() && m_listable->placeholders.contains(buffer.name)});
        }
    }
}

Texts Outline::escaping(std::string_view owner) const {
    Texts pointers;
    for (const NamedBuffer& named : m_buffers) {
        if (named.escapes) {
            pointers.push_back(fmt::format("{}{}", owner, named.pointer()));
        }
    }
    return pointers;
}

void Outline::nameResources(Identifiers& names) {
    for (const auto& node : m_topology.graph().nodes) {
        const auto* record = node->as<EventRecord>();
        const auto* wait = node->as<EventWait>();
        const EventName* event = record != nullptr ? &record->event : wait != nullptr ? &wait->event : nullptr;
        const Kernel* kernel = invocationOf(node->operation);
        const KernelFacts* facts = kernel != nullptr ? m_kernels.at(kernel->function) : nullptr;
        if (event != nullptr && !m_events.contains(*event)) {
            m_events[*event] = names.claim(event->text);
        } else if (facts != nullptr && facts->isPrecompiled && !isListing() && !m_libraries.contains(facts->file)) {
            m_libraries[facts->file] = names.claim(std::filesystem::path(facts->file).filename().string());
        }
    }
}

void Outline::nameHandles() {
    const bool isCpp = m_language == Language::Cpp;
    for (const auto& node : m_topology.graph().nodes) {
        const std::string stem = plainIdentifier(node->name.text);
        m_handles.push_back(m_names.claim(stem + (isCpp ? "Node" : "_node")));
        if (node->kind() == Kind::Conditional) {
            m_conditions[node->name] = m_names.claim(stem + (isCpp ? "Condition" : "_condition"));
        }
        for (std::uint32_t body = 0, bodies = bodyCount(node->operation); body < bodies; ++body) {
            m_graphs[{node->id, body}] =
                m_names.claim(stem + (isCpp ? "Body" : "_body") + (bodies > 1 ? std::to_string(body) : ""));
        }
    }
}

Texts Outline::notesOn(const Node& node) const {
    return isListing() && m_listable->notes.contains(node.id) ? m_listable->notes.at(node.id) : Texts();
}

void Outline::noteFormulas(const std::vector<NumberSlot>& slots, const Formulas& formulas) {
    for (const NumberSlot& slot : slots) {
        if (const auto formula = formulas.find(slot.key); formula != formulas.end()) {
            m_formulas[std::visit([](const void* place) { return place; }, slot.place)] = formula->second.text;
        }
    }
}

Term Outline::termOf(const std::string& formula, std::string_view owner) const {
    return translate(m_language, parseExpression(formula), [&](const std::string& name) {
        Term use = m_constantUses.at(name);
        use.text.insert(0, owner);
        return use;
    });
}

Term Outline::termAt(const void* field, const Number& value) const {
    const auto formula = m_formulas.find(field);
    if (formula == m_formulas.end()) {
        return literalTerm(m_language, value);
    }
    return isListing() ? Term{m_language, formula->second} : termOf(formula->second, "constants.");
}

Term Outline::term(const Number& field) const {
    return termAt(&field, field);
}

Term Outline::term(const std::uint64_t& field) const {
    return wholeTerm(termAt(&field, Number::natural(field)));
}

Term Outline::term(const int& field) const {
    return wholeTerm(termAt(&field, Number::integer(field)));
}

std::vector<Term> Outline::terms(const Dim3& size) const {
    std::vector<Term> sides{term(size.x), term(size.y), term(size.z)};
    while (sides.size() > 1 && sides.back().is(1)) {
        sides.pop_back();
    }
    return sides;
}

Term Outline::rowLength(const BufferRef& start, const std::optional<std::uint64_t>& count, const std::uint64_t& rows,
                        const std::optional<std::uint64_t>& pitch) const {
    if (count || (pitch && rows > 1)) {
        return term(count ? *count : *pitch);
    }
    return quotient(combine(Operator::Subtract, term(buffer(start.buffer).buffer->count), term(start.offset)),
                    term(rows));
}

Term Outline::inBytes(const Term& elements, const BufferName& name) const {
    const ElementType type = buffer(name).buffer->type;
    const bool isSpelled = m_language == Language::Cpp && sizeOf(type) > Bytes{1};
    return combine(Operator::Multiply, elements,
                   isSpelled ? Term{m_language, fmt::format("sizeof({})", cppType(type))}
                             : literal(sizeOf(type).value));
}

std::string Outline::pointer(const BufferRef& place) const {
    const Term offset = m_language == Language::Cpp ? term(place.offset) : inBytes(term(place.offset), place.buffer);
    return buffer(place.buffer).pointer() + (offset.is(0) ? "" : " + " + addend(offset));
}

std::string Outline::pathFromOutput(const std::string& path) const {
    std::string relative = (folderOf(m_paths.document) / path)
                               .lexically_normal()
                               .lexically_proximate(folderOf(m_paths.output))
                               .generic_string();
    if (m_language == Language::Python && pathAsUtf8(relative) != relative) {
        throw Error(fmt::format(
            "A Python program cannot name {}, which is not UTF-8. Export it into the document's folder.", relative));
    }
    return relative;
}

std::string Outline::includeOf(const std::string& path) const {
    return fmt::format("#include {}\n", quotedHeader(pathFromOutput(path)));
}

std::string Outline::relocated(std::string text) const {
    const std::vector<IncludeDirective> directives = includesIn(text);
    const auto isLinked = [&](const std::string& path) { return m_document.linked.find(path) != nullptr; };
    for (const IncludeDirective& directive : directives | std::views::reverse) {
        if (const auto path = resolveInclude(directive, {}, m_document.build, isLinked)) {
            text.replace(directive.start, directive.length, quotedHeader(pathFromOutput(*path)));
        }
    }
    return text + (text.empty() || text.ends_with('\n') ? "" : "\n");
}

std::string Outline::kernelSource() const {
    std::string includes;
    for (const std::string& path : m_document.build.files) {
        if (const LinkedFile* file = m_document.linked.find(path); file != nullptr && file->role == FileRole::Source) {
            includes += includeOf(file->path);
        }
    }
    const std::string own = relocated(*m_document.source);
    return includes + (!includes.empty() && !own.empty() ? "\n" : "") + own;
}

std::string Outline::describe(const NamedBuffer& named) const {
    const Buffer& buffer = *named.buffer;
    const auto formula = m_formulas.find(&buffer.count);
    const std::string_view place = buffer.memory == MemoryKind::Pinned ? "in pinned host memory"
                                   : named.isVariable()                ? "in a variable of the kernels' code"
                                   : named.isCallers()                 ? "on the device"
                                   : named.escapes                     ? "that outlive a launch"
                                                                       : "that a launch frees again";
    return commentText(fmt::format("{} {} elements {}",
                                   formula == m_formulas.end() ? std::to_string(buffer.count) : formula->second,
                                   spell(buffer.type), place));
}

std::string NamedBuffer::fileLiteral() const {
    std::string name = buffer->name.text;
    std::ranges::replace(name, '/', '_');
    return stringLiteral(name);
}

} // namespace heddle::exporting
