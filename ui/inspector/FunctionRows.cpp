#include "ui/inspector/FunctionRows.h"

#include "engine/model/Signatures.h"
#include "engine/rules/Guesses.h"
#include "ui/panels/source/KernelLibrary.h"

#include <algorithm>

namespace heddle::ui {
namespace {

/// "scale" for "ns::scale<cuda::half>".
std::string bareName(const FunctionName& function) {
    const std::string name = function.text.substr(0, function.text.find('<'));
    return name.substr(name.rfind(':') + 1);
}

} // namespace

void FunctionRows::listDeclaredKernels() {
    if (const std::uint64_t hash = m_draft.document.codeHash(); std::exchange(m_codeHash, hash) == hash) {
        return;
    }
    m_declared.clear();
    m_declaredCalls.clear();
    for (const DeclaredKernel& declared : declaredKernels(m_draft.document.build.hostCode(), Kind::Call)) {
        m_declaredCalls.push_back({declared.name, hostCodeName});
    }
    const auto scan = [this](const std::string& text, const std::string& path) {
        for (const DeclaredKernel& declared : declaredKernels(text)) {
            m_declared.push_back({declared.name, path});
        }
    };
    scan(*m_draft.document.source, {});
    for (const LinkedFile& file : m_draft.document.linked.files) {
        if (file.role == FileRole::Source || file.role == FileRole::Header) {
            scan(*file.contents, file.path);
        }
    }
}

std::vector<FunctionRows::Function> FunctionRows::ownFunctions() const {
    std::vector<Function> functions;
    std::set<std::string> compiled;
    const std::string code = ownCode(m_draft.document, kind());
    for (const KernelFacts& facts : m_draft.kernels) {
        // The facts may be those of older code.
        if (facts.file.empty() || facts.isCall ? code.find(bareName(facts.name)) != std::string::npos
                                               : m_draft.document.linked.find(facts.file) != nullptr) {
            functions.push_back({facts.name, facts.file});
            compiled.insert(bareName(facts.name));
        }
    }
    // An executable keeps the code that it has, so it can launch nothing else.
    if (m_draft.reachesDocument || m_draft.kernels.empty()) {
        std::ranges::copy_if(kind() == Kind::Call ? m_declaredCalls : m_declared, std::back_inserter(functions),
                             [&](const Function& declared) { return !compiled.contains(declared.name.text); });
    }
    return functions;
}

void FunctionRows::add(const Form::Row& row) {
    m_form.addChoice(row, [this] { return functionChoices(); });
    if (kind() == Kind::Call) {
        return;
    }
    const auto function = [this] {
        return kindOf(m_draft.operation) == Kind::Kernel ? qt(m_draft.kernel().function) : QString();
    };
    const auto isPlain = [this, function] {
        const bool mayBeTemplate = !function().isEmpty() && m_draft.kernelFacts() == nullptr &&
                                   !m_draft.kernels.empty() && findLibraryKernel(m_draft.kernel().function) == nullptr;
        return !m_typesInstance && !function().endsWith('>') && !mayBeTemplate;
    };
    const auto apply = [this](const QString& text) {
        if (text.isEmpty() || text.count('<') != text.count('>')) {
            throw Error("Give the name as C++ spells it, such as ns::scale<float, 4>.");
        }
        chooseFunction(FunctionName(utf8(text)));
    };
    TextField* field =
        m_form.addText({"field.instance", tr("    instance"),
                        tr("The function with its namespace and template arguments. Heddle instantiates it."), isPlain,
                        [this] { return m_draft.reachesDocument; }},
                       function, apply);
    field->setPlaceholderText("scale<float, 4>");
    field->showWholeText();
}

std::vector<Choice> FunctionRows::functionChoices() {
    if (invocationOf(m_draft.operation) == nullptr) {
        return {};
    }
    std::set<FunctionName> names;
    std::vector<Choice> choices;
    const FunctionName& current = m_draft.kernel().function;
    const auto offer = [&](const FunctionName& name, const QString& help) {
        if (names.insert(name).second) {
            choices.push_back({qt(name), [this, name] { chooseFunction(name); }, name == current, help});
        }
    };
    if (isSaved(current) && m_draft.kernelFacts() != nullptr) {
        offer(current, tr("The program's own, from the snapshot."));
    }
    for (const Function& function : ownFunctions()) {
        offer(function.name, function.file.empty() ? QString() : tr("In %1").arg(qt(function.file)));
    }
    const bool isMissing = !names.contains(current);
    if (m_draft.reachesDocument && kind() == Kind::Kernel && m_draft.peers.empty()) {
        choices.push_back({tr("Template instance…"), [this] {
                               m_typesInstance = true;
                               m_form.refresh();
                               m_form.findChild<TextField*>("field.instance")->setFocus();
                           }});
    }
    if (m_draft.reachesDocument) {
        choices.push_back({tr("— library —")});
        for (const LibraryKernel& entry : kernelLibrary(kind())) {
            offer(entry.name, qt(entry.summary));
        }
        if (!choices.back().pick) {
            choices.pop_back();
        }
    }
    if (isMissing) {
        std::ranges::for_each(choices, [](Choice& choice) { choice.isCurrent = false; });
        const QString state = current.text.ends_with('>') ? tr("%1 (not compiled)") : tr("%1 (missing)");
        choices.insert(choices.begin(), {current.text.empty() ? tr("choose…") : state.arg(qt(current)), {}, true});
    }
    return choices;
}

void FunctionRows::chooseFunction(const FunctionName& name) {
    const bool isOwn = std::ranges::count(ownFunctions(), name, &Function::name) > 0;
    m_draft.change(tr("function"), [&](Operation& operation, Document& document) {
        Kernel& edited = *invocationOf(operation);
        m_draft.addOtherNodes(document);
        const LibraryKernel* entry = m_draft.reachesDocument ? findLibraryKernel(name, kind()) : nullptr;
        if (entry != nullptr && (!isOwn || holdsLibraryKernel(document, *entry))) {
            useLibraryKernel(*entry, edited, document);
            return;
        }
        const KernelFacts* old = m_draft.kernelFacts();
        const auto next = std::ranges::find(m_draft.kernels, name, &KernelFacts::name);
        // What was declared of one function is not known of another.
        if (bareName(std::exchange(edited.function, name)) != bareName(name)) {
            edited.reads = edited.writes = std::nullopt;
            edited.waits = false;
            if (old != nullptr && next != m_draft.kernels.end() && old->parameters.size() == edited.arguments.size()) {
                carryArguments(edited, old->parameters, next->parameters, document);
            } else if (old != nullptr) {
                // By position alone, an input might become an output.
                rearrangeArguments(edited, {});
            }
        }
        if (next != m_draft.kernels.end()) {
            fitArguments(edited, next->parameters, document);
        }
    });
}

} // namespace heddle::ui
