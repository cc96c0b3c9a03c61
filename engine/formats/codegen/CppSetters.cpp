#include "engine/formats/codegen/CppSetters.h"

#include "engine/formats/codegen/CppClass.h"
#include "engine/rules/Footprints.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

/// A member of Buffers or Constants, and all whose values follow from it, itself included.
struct Settable {
    std::string owner;
    std::string identifier;
    std::string type;
    Words followers;

    bool affects(std::string_view code) const {
        return std::ranges::any_of(followers, [&](const std::string& name) { return usesMember(code, owner, name); });
    }
};

Words followersOf(const Outline& outline, const std::string& identifier) {
    Words followers{identifier};
    for (std::size_t known = 0; known != followers.size();) {
        known = followers.size();
        for (const NamedConstant& constant : outline.constants()) {
            if (std::ranges::any_of(wordsIn(constant.term.text),
                                    [&](const std::string& word) { return followers.contains(word); })) {
                followers.insert(constant.identifier);
            }
        }
    }
    return followers;
}

void addSetter(CppSetters& setters, const std::string& name, const Settable& member, const CppNodes& nodes) {
    Texts updates;
    bool isWhole = false;
    for (const CppNode& node : nodes.nodes) {
        isWhole = isWhole || member.affects(node.rest);
        if (member.affects(node.updatable)) {
            updates.push_back(node.update);
        }
    }
    const std::string remark = isWhole ? "Updates the graph as a whole."
                               : updates.empty()
                                   ? "No node uses it."
                                   : fmt::format("Updates {} node{}.", updates.size(), updates.size() == 1 ? "" : "s");
    setters.declarations += fmt::format("    bool {}({} value); ///< {}\n", name, member.type, remark);

    Lines lines(Language::Cpp, 1);
    for (const auto& [type, local] : {std::pair("Buffers", "buffers"), {"Constants", "constants"}}) {
        lines.add(fmt::format("{0} {1} = m_state->{1}();",
                              local == member.owner ? type : fmt::format("const {}&", type), local));
    }
    lines.add(fmt::format("{}.{} = value;", member.owner, member.identifier));
    if (isWhole) {
        lines.add("m_state->update(buffers, constants);\nreturn false;");
    } else {
        lines.addStatement(
            fmt::format("return m_state->updateNodes(buffers, constants, {{{}}});", fmt::join(updates, ", ")));
    }
    setters.definitions += fmt::format("bool Graph::{}({} value) {{\n{}}}\n\n", name, member.type, lines.text());
}

} // namespace

std::set<BufferName> readOnlyBuffers(const Outline& outline) {
    std::set<BufferName> readOnly = buffersUsedIn(outline.topology().graph());
    const BufferIndex buffers(outline.document());
    for (const auto& node : outline.topology().graph().nodes) {
        const Kernel* kernel = invocationOf(node->operation);
        const KernelFacts* facts = kernel != nullptr ? outline.kernels().at(kernel->function) : nullptr;
        for (const Access& access : designedFootprint(*node, facts, buffers).accesses) {
            if (access.mode != AccessMode::Read && access.buffer != nullptr) {
                readOnly.erase(access.buffer->name);
            }
        }
        for (const BoundArgument& bound :
             facts != nullptr ? bindArguments(*kernel, *facts) : std::vector<BoundArgument>()) {
            const ParameterShape shape = shapeOf(*bound.parameter);
            const auto* pointer = std::get_if<PointerParameter>(&shape);
            if (const auto* range = std::get_if<BufferArgument>(bound.value);
                range != nullptr && (pointer == nullptr || !pointer->isConst || pointer->isIndirect)) {
                readOnly.erase(range->start.buffer);
            }
        }
    }
    return readOnly;
}

CppSetters cppSetters(const Outline& outline, const CppNodes& nodes, const std::set<BufferName>& readOnly) {
    std::vector<Settable> members;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isCallers()) {
            members.push_back({"buffers", named.identifier, cppPointerType(named, readOnly), {named.identifier}});
        }
    }
    for (const NamedConstant& constant : outline.constants()) {
        if (constant.isSettable()) {
            members.push_back({"constants", constant.identifier, std::string(cppConstantType(constant.term)),
                               followersOf(outline, constant.identifier)});
        }
    }
    CppSetters setters;
    Identifiers names = outline.scope({});
    for (const Settable& member : members) {
        addSetter(setters, names.claim("set" + capitalised(member.identifier)), member, nodes);
    }
    return setters;
}

} // namespace heddle::exporting
