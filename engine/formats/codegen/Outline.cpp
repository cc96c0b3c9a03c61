#include "engine/formats/codegen/Outline.h"

#include "engine/model/Includes.h"
#include "engine/model/Repeats.h"
#include "engine/predict/TimedCopies.h"
#include "engine/rules/Check.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace heddle::exporting {
namespace {

void requireRunnable(Document document, const Topology& topology) {
    // An export runs nothing, so it needs no consent.
    document.linked.allowsHostCode = true;
    if ((topology.contains(Kind::Kernel) || topology.contains(Kind::Call)) && document.currentFacts() == nullptr) {
        throw Error("The kernels are not compiled yet, and a program needs the types of their parameters.");
    }
    Texts causes;
    for (const Finding& finding : check(document, topology)) {
        if (preventsRun(finding)) {
            causes.push_back(finding.message);
        }
    }
    for (const auto& node : topology.graph().nodes) {
        if (node->kind() == Kind::Other) {
            causes.push_back(fmt::format("Heddle shows {}, but cannot build that kind of node.", node->name.text));
        }
    }
    if (!causes.empty()) {
        throw Error(fmt::format("The graph cannot run, so it makes no program.\n{}", fmt::join(causes, "\n")));
    }
}

void addMacroNames(Words& words, std::string_view code) {
    constexpr std::string_view directive = "define ";
    for (std::size_t at = 0; (at = code.find(directive, at)) != std::string_view::npos;) {
        at += directive.size();
        words.merge(wordsIn(code.substr(at, code.find_first_of(" \t\r\n(", at) - at)));
    }
}

Words wordsToAvoid(const Document& document) {
    Words words;
    addMacroNames(words, *document.source);
    addMacroNames(words, document.build.hostCode());
    for (const LinkedFile& file : document.linked.files) {
        if (file.role == FileRole::Source || file.role == FileRole::Header) {
            addMacroNames(words, *file.contents);
        }
    }
    for (const std::string& define : document.build.defines) {
        words.insert(define.substr(0, define.find_first_of("=(")));
    }
    for (const FunctionName& instance : document.instances) {
        words.merge(wordsIn(instance.text.substr(std::min(instance.text.find('<'), instance.text.size()))));
    }
    return words;
}

/// A path is bytes, and Python refuses a program that is not UTF-8, even in a comment.
std::string pathAsUtf8(const std::string& path) {
    using nlohmann::json;
    return json::parse(json(path).dump(-1, ' ', false, json::error_handler_t::replace));
}

/// With its repeats unrolled, and an empty node for each disabled one, which is how CUDA defines those.
Graph asExported(const Graph& drawn, const BuildSettings& build) {
    Graph graph = unrolled(drawn);
    const std::set<NodeName> disabled = disabledIn(graph);
    std::set<NodeId> emptied;
    for (Shared<Node>& node : graph.nodes) {
        if (disabled.contains(node->name)) {
            node.edit().operation = Empty{};
            emptied.insert(node->id);
        }
    }
    for (Edge& edge : graph.edges) {
        if (emptied.contains(edge.from) || emptied.contains(edge.to) ||
            (isProgrammatic(edge.type) && build.isBeforeHopper())) {
            edge.type = EdgeType::Default;
        }
    }
    return graph;
}

Words constantsBehindRepeats(const Document& document, const Graph& graph) {
    Texts formulas;
    for (const Group& group : graph.groups) {
        for (const auto& [key, formula] : group.repeat ? group.repeat->formulas : Formulas()) {
            formulas.push_back(formula.text);
        }
    }
    Words names;
    for (std::size_t next = 0; next < formulas.size(); ++next) {
        const Words used = wordsIn(formulas[next]);
        for (const Constant& constant : document.constants) {
            if (used.contains(constant.name) && names.insert(constant.name).second) {
                formulas.push_back(constant.formula);
            }
        }
    }
    return names;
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
    if (document.snapshot) {
        throw Error("A snapshot holds machine code and memory, and no source that a program could be written from.");
    }
    requireRunnable(document, m_topology);
    m_usersWords = language == Language::Cpp ? wordsToAvoid(document) : Words();
    nameConstants(graph);
    nameBuffers();
    nameResources();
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

void Outline::nameBuffers() {
    const std::set<BufferName> used = buffersUsedIn(m_topology.graph());
    const std::set<BufferName> escaping = escapingBuffers(m_topology);
    Identifiers names = scope({"Buffers", "Allocations", "Variables"});
    for (const Buffer& buffer : m_document.buffers) {
        if (used.contains(buffer.name) || !buffer.variable.empty()) {
            m_bufferIndexes[buffer.name] = m_buffers.size();
            m_buffers.push_back({&buffer, names.claim(buffer.name.text), escaping.contains(buffer.name)});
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

void Outline::nameResources() {
    Identifiers names = scope(wordsIn("Resources Events Event Library makeEvent loadLibrary besideThisFile"));
    const auto addEvent = [&](const EventName& event) {
        if (!m_events.contains(event)) {
            m_events[event] = names.claim(event.text);
        }
    };
    const SourceFacts* facts = m_document.currentFacts();
    for (const auto& node : m_topology.graph().nodes) {
        if (const auto* record = node->as<EventRecord>()) {
            addEvent(record->event);
        } else if (const auto* wait = node->as<EventWait>()) {
            addEvent(wait->event);
        } else if (const auto* kernel = invocationOf(node->operation);
                   kernel != nullptr && !m_kernels.contains(kernel->function)) {
            const KernelFacts* found = m_kernels[kernel->function] = facts->find(kernel->function);
            if (found == nullptr) {
                throw Error(fmt::format("There is no kernel called \"{}\".", kernel->function.text));
            }
            if (found->isPrecompiled && !m_libraries.contains(found->file)) {
                m_libraries[found->file] = names.claim(std::filesystem::path(found->file).filename().string());
            }
        }
    }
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
    return formula == m_formulas.end() ? literalTerm(m_language, value) : termOf(formula->second, "constants.");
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

std::string spelledInSource(std::string name) {
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;) {
        name.erase(at, unnamed.size());
    }
    return name;
}

std::string quotedHeader(const std::string& path) {
    if (path.find_first_of("\"\r\n") != std::string::npos) {
        throw Error(fmt::format("No #include can name {}.", stringLiteral(path)));
    }
    return '"' + path + '"';
}

ElementType requireCarrier(const Number& number, const Parameter& parameter) {
    if (const auto type = carrierOf(number, parameter)) {
        return *type;
    }
    throw Error(fmt::format("{} {} cannot hold {}.", parameter.type, parameter.name, toText(number)));
}

} // namespace heddle::exporting
