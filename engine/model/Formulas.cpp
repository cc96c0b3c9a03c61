#include "engine/model/Formulas.h"

#include "engine/model/Expression.h"
#include "engine/model/Fields.h"
#include "engine/model/Repeats.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace heddle {
namespace {

class SlotCollector {
public:
    std::vector<NumberSlot> found;

    template <class Owner>
    void addFields(Owner& owner) {
        forEachField<Owner>([&](const auto& field) { this->add(std::string(field.info.key), owner.*field.member); });
    }

private:
    void add(const std::string& key, std::uint64_t& value) { found.push_back({key, &value}); }
    void add(const std::string& key, int& value) { found.push_back({key, &value}); }
    void add(const std::string& key, Number& value) { found.push_back({key, &value}); }
    void add(const std::string& key, Bytes& size) { add(key, size.value); }
    void add(const std::string& key, BufferRef& place) { add(key + "/offset", place.offset); }
    void add(const std::string& key, Dim3& size) {
        add(key + "/0", size.x);
        add(key + "/1", size.y);
        add(key + "/2", size.z);
    }
    void add(const std::string& key, BufferArgument& pointer) {
        add(key, pointer.start);
        add(key + "/count", pointer.count);
    }
    void add(const std::string& key, StructArgument& fields) {
        for (Member& member : fields.members) {
            add(key + "/struct/" + member.name, member.value);
        }
    }
    void add(const std::string& key, Argument& argument) {
        std::visit([&](auto& value) { this->add(key, value); }, argument);
    }
    template <class T>
    void add(const std::string& key, std::optional<T>& value) {
        if (value) {
            add(key, *value);
        }
    }
    template <class T>
    void add(const std::string& key, std::vector<T>& values) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            add(fmt::format("{}/{}", key, index), values[index]);
        }
    }
    template <class NotANumber>
    void add(const std::string& /*key*/, NotANumber& /*value*/) {}
};

void applyFormula(const std::vector<NumberSlot>& slots, Formulas* formulas, const std::string& key,
                  const std::string& text, const ConstantValues& constants) {
    const auto slot = std::ranges::find(slots, key, &NumberSlot::key);
    if (slot == slots.end() || formulas == nullptr) {
        throw Error("This field cannot take a formula.");
    }
    slot->set(evaluateFormula(text, constants));
    if (parseNumber(text)) {
        formulas->erase(key);
    } else {
        (*formulas)[key] = {text, slot->get()};
    }
}

void recomputeSlots(const std::vector<NumberSlot>& slots, Formulas& formulas, const ConstantValues& constants,
                    std::string_view owner) {
    for (const auto& [key, formula] : std::exchange(formulas, {})) {
        const auto slot = std::ranges::find(slots, key, &NumberSlot::key);
        try {
            if (slot != slots.end() && slot->get() == formula.result) {
                applyFormula(slots, &formulas, key, formula.text, constants);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("In \"{}\" of {}: {}.", key, owner, error.what()));
        }
    }
}

/// The operation with fresh results, if that is not what it has.
std::optional<Operation> recomputed(const Operation& operation, const NodeName& name, const ConstantValues& constants) {
    if (const Formulas* formulas = formulasOf(operation); formulas == nullptr || formulas->empty()) {
        return std::nullopt;
    }
    Operation fresh = operation;
    recompute(fresh, name, constants);
    return fresh == operation ? std::nullopt : std::optional(std::move(fresh));
}

/// A constant that waits for others, with the terms of its formula that have not been looked at.
struct PendingConstant {
    const Constant* constant = nullptr;
    Expression unseen;
};

/// Drops terms until one names a constant that has no value yet. Null if none does.
const Constant* takeOpenConstant(Expression& terms, const std::map<std::string_view, const Constant*>& open) {
    for (; !terms.empty(); terms.pop_back()) {
        const auto* use = std::get_if<ConstantUse>(&terms.back());
        if (const auto found = use != nullptr ? open.find(use->name) : open.end(); found != open.end()) {
            return found->second;
        }
    }
    return nullptr;
}

} // namespace

Number evaluateFormula(const std::string& formula, const ConstantValues& constants) {
    try {
        return evaluate(parseExpression(formula), [&](const std::string& name) {
            const auto found = constants.find(name);
            if (found == constants.end()) {
                throw Error(fmt::format("there is no constant called {}", name));
            }
            return found->second;
        });
    } catch (const Error& error) {
        throw Error(fmt::format("\"{}\" cannot be computed: {}", formula.substr(0, 80), error.what()));
    }
}

ConstantValues evaluateConstants(const std::vector<Constant>& constants) {
    std::map<std::string_view, const Constant*> open;
    for (const Constant& constant : constants) {
        if (!isIdentifier(constant.name) || !open.emplace(constant.name, &constant).second) {
            throw ConstantError(constant.name, "its name must be new, and made of letters, digits and _");
        }
    }
    ConstantValues values;
    std::vector<PendingConstant> path;
    std::set<const Constant*> entered;
    while (!open.empty()) {
        PendingConstant& pending =
            path.empty() ? path.emplace_back(PendingConstant{open.begin()->second}) : path.back();
        const Constant& constant = *pending.constant;
        try {
            if (entered.insert(&constant).second) {
                pending.unseen = parseExpression(constant.formula);
            }
            const Constant* needed = takeOpenConstant(pending.unseen, open);
            if (needed == nullptr) {
                values[constant.name] = evaluateFormula(constant.formula, values);
                open.erase(constant.name);
                path.pop_back();
            } else if (entered.contains(needed)) {
                throw Error(fmt::format("it depends on itself, through {}", needed->name));
            } else {
                path.push_back({needed});
            }
        } catch (const Error& error) {
            throw ConstantError(constant.name, error.what());
        }
    }
    return values;
}

ConstantValues formulaValues(const Document& document) {
    ConstantValues values = evaluateConstants(document.constants);
    for (const Graph& graph : document.graphs) {
        for (const Group& group : graph.groups) {
            if (group.repeat) {
                values.emplace(group.repeat->index, Number::integer(0));
            }
        }
    }
    return values;
}

void recompute(Operation& operation, const NodeName& name, const ConstantValues& constants) {
    if (Formulas* formulas = formulasOf(operation); formulas != nullptr && !formulas->empty()) {
        recomputeSlots(numberSlots(operation), *formulas, constants, "node " + name.text);
    }
}

Number NumberSlot::get() const {
    return std::visit(Overloaded{[](std::uint64_t* value) { return Number::natural(*value); },
                                 [](int* value) { return Number::integer(*value); },
                                 [](Number* value) { return *value; }},
                      place);
}

void NumberSlot::set(const Number& value) const {
    const auto whole = [&](ElementType type) {
        const auto bits = encodeElement(value, type);
        if (!bits) {
            throw Error(fmt::format("it comes to {}, and must be a whole number{}; ceil and floor round", toText(value),
                                    type == ElementType::U64 ? ", 0 or more" : " of 32 bits"));
        }
        return *bits;
    };
    std::visit(Overloaded{[&](std::uint64_t* field) { *field = whole(ElementType::U64); },
                          [&](int* field) { *field = static_cast<int>(whole(ElementType::I32)); },
                          [&](Number* field) { *field = value; }},
               place);
}

std::vector<NumberSlot> numberSlots(Operation& operation) {
    SlotCollector collector;
    std::visit([&](auto& fields) { collector.addFields(fields); }, operation);
    return formulasOf(operation) != nullptr ? collector.found : std::vector<NumberSlot>();
}

std::vector<NumberSlot> numberSlots(Buffer& buffer) {
    SlotCollector collector;
    collector.addFields(buffer);
    return collector.found;
}

const Formulas* formulasOf(const Operation& operation) {
    return std::visit(
        [](const auto& fields) -> const Formulas* {
            if constexpr (requires { fields.formulas; }) {
                return &fields.formulas;
            } else {
                return nullptr;
            }
        },
        operation);
}

Formulas* formulasOf(Operation& operation) {
    return const_cast<Formulas*>(formulasOf(std::as_const(operation)));
}

void setFormula(Operation& operation, const std::string& key, const std::string& formula,
                const ConstantValues& constants) {
    applyFormula(numberSlots(operation), formulasOf(operation), key, formula, constants);
}

void setFormula(Buffer& buffer, const std::string& key, const std::string& formula, const ConstantValues& constants) {
    applyFormula(numberSlots(buffer), &buffer.formulas, key, formula, constants);
}

void resolve(Document& document, const Document* before) {
    const ConstantValues constants = evaluateConstants(document.constants);
    for (Buffer& buffer : document.buffers) {
        if (constants.contains(buffer.name.text)) {
            throw ConstantError(buffer.name.text, "a buffer has the same name, so an argument could mean either");
        }
        if (!buffer.formulas.empty()) {
            recomputeSlots(numberSlots(buffer), buffer.formulas, constants, "buffer " + buffer.name.text);
        }
    }
    document.instances.clear();
    const auto noteInstance = [&](const Operation& operation) {
        if (const auto* kernel = std::get_if<Kernel>(&operation);
            kernel != nullptr && kernel->function.text.ends_with('>')) {
            document.instances.insert(kernel->function);
        }
    };
    const bool skipsShared = before != nullptr && before->instances.empty() &&
                             before->constants == document.constants && before->graphs.size() == document.graphs.size();
    for (std::size_t graphIndex = 0; graphIndex < document.graphs.size(); ++graphIndex) {
        Graph& graph = document.graphs[graphIndex];
        for (Group& group : graph.groups) {
            if (group.repeat) {
                recomputeSlots({{"count", &group.repeat->count}}, group.repeat->formulas, constants,
                               "group " + group.title);
            }
        }
        const std::set<NodeId> repeated = expandRepeats(graph, constants, document.buffers);
        std::vector<Shared<Node>>& nodes = graph.nodes;
        const bool hasSameGroups = skipsShared && graph.groups == before->graphs[graphIndex].groups;
        const auto old = hasSameGroups ? before->graphs[graphIndex].nodes : std::span<const Shared<Node>>();
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            Shared<Node>& node = nodes[index];
            if (index < old.size() && &*old[index] == &*node) {
                continue;
            }
            if (auto fresh = node->copyOf || repeated.contains(node->id)
                                 ? std::nullopt
                                 : recomputed(node->operation, node->name, constants)) {
                node.edit().operation = std::move(*fresh);
            }
            noteInstance(node->operation);
        }
    }
    for (StreamProgram& program : document.streamPrograms) {
        for (StreamStep& step : program.steps) {
            if (auto* work = std::get_if<StreamWork>(&step.call)) {
                work->operation = recomputed(work->operation, work->name, constants).value_or(work->operation);
                noteInstance(work->operation);
            }
        }
    }
}

void setConstant(Document& document, const std::string& name, const std::string& formula) {
    Document edited = document;
    const auto found = std::ranges::find(edited.constants, name, &Constant::name);
    (found != edited.constants.end() ? *found : edited.constants.emplace_back()) = {name, formula};
    resolve(edited);
    document = std::move(edited);
}

} // namespace heddle
