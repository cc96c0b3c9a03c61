#include "engine/formats/codegen/CppOperations.h"

#include "engine/formats/codegen/CppArguments.h"
#include "engine/formats/codegen/WorkParts.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

class CppOperationWriter {
public:
    CppOperationWriter(const Outline& outline, const Node& node, const std::string& handle, Identifiers& locals)
        : m_outline(outline), m_node(node), m_handle(handle), m_locals(locals) {}

    CppOperation write() {
        std::visit([this](const auto& operation) { this->write(operation); }, m_node.operation);
        return std::move(m_result);
    }

private:
    /// For a kind whose functions follow the usual pattern.
    void callFor(std::string_view kind, Texts arguments, std::string_view suffix = {}) {
        m_result.add = fmt::format("cudaGraphAdd{}Node{}", kind, suffix);
        m_result.update = fmt::format("cudaGraphExec{}NodeSetParams{}", kind, suffix);
        m_result.arguments = std::move(arguments);
    }
    void addOnly(std::string function, Texts arguments) {
        m_result.add = std::move(function);
        m_result.arguments = std::move(arguments);
    }
    void declareParams(std::string_view type) { m_result.setup.push_back(fmt::format("{} params{{}};", type)); }
    void setField(std::string_view field, std::string_view value) {
        m_result.setup.push_back(fmt::format("params.{} = {};", field, value));
    }

    void fix(const Term& term) {
        if (usesMember(term.text, "constants")) {
            m_result.fixed.insert(term.text);
        }
    }
    bool isAllocated(const BufferRef& place) const { return m_outline.buffer(place.buffer).isAllocated(); }

    /// A condition's handle belongs to one graph, and only a graph update carries it over to another.
    static bool takesCondition(const Kernel& kernel) {
        return std::ranges::any_of(leafArguments(kernel), [](const Argument* argument) {
            return std::holds_alternative<ConditionArgument>(*argument);
        });
    }

    void write(const Kernel& kernel) {
        const Texts addresses = CppArguments(m_outline, kernel, m_locals, m_result.setup).addresses();
        if (!addresses.empty()) {
            m_result.setup.push_back(fmt::format("void* args[] = {{{}}};", fmt::join(addresses, ", ")));
        }
        declareParams("cudaKernelNodeParams");
        setField("func", "(void*)" + cppFunction(m_outline, *m_outline.kernels().at(kernel.function)));
        setField("gridDim", fmt::format("dim3({})", cppSides(m_outline, kernel.grid)));
        setField("blockDim", fmt::format("dim3({})", cppSides(m_outline, kernel.block)));
        if (const Term shared = m_outline.term(kernel.sharedMemory.value); !shared.is(0)) {
            setField("sharedMemBytes", cppInteger(shared, "unsigned"));
        }
        if (!addresses.empty()) {
            setField("kernelParams", "args");
        }
        std::ranges::copy(cppOptIns(m_outline, kernel, "params.func"), std::back_inserter(m_result.setup));
        callFor("Kernel", {"&params"});
        m_result.isSettable = !takesCondition(kernel);
        writeAttributes(kernel);
    }

    void writeAttributes(const Kernel& kernel) {
        for (const auto& [name, assignment] : cppAttributes(m_outline, kernel)) {
            const std::string value = m_locals.claim(assignment.substr(0, assignment.find(' ')));
            m_result.after.insert(m_result.after.end(),
                                  {fmt::format("cudaLaunchAttributeValue {}{{}};", value),
                                   fmt::format("{}.{};", value, assignment),
                                   fmt::format("cudaGraphKernelNodeSetAttribute({}, cudaLaunchAttribute{}, &{});",
                                               m_handle, name, value)});
        }
        for (const Term& side : kernel.cluster ? m_outline.terms(*kernel.cluster) : std::vector<Term>()) {
            fix(side);
        }
        if (m_outline.topology().graph().flags.nodePriority) {
            fix(m_outline.term(kernel.priority));
        }
    }

    void write(const Call& call) {
        const KernelFacts& facts = *m_outline.kernels().at(call.function);
        Texts values = CppArguments(m_outline, call, m_locals, m_result.setup).values();
        const std::string function = cppFunction(m_outline, facts);
        const std::string captured = m_locals.claim("captured");
        values.insert(values.begin(), m_outline.isListing() ? "stream" : function);
        if (m_outline.isListing()) {
            m_result.setup.insert(m_result.setup.end(),
                                  {fmt::format("cudaGraph_t {};", captured),
                                   "cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);",
                                   fmt::format("{}({});", function, fmt::join(values, ", ")),
                                   fmt::format("cudaStreamEndCapture(stream, &{});", captured)});
            m_result.cleanup = {fmt::format("cudaGraphDestroy({});", captured)};
        } else {
            // It ends the capture even if the function throws.
            m_result.setup.push_back(
                fmt::format("const Definition {} = captureCall({});", captured, fmt::join(values, ", ")));
        }
        callFor("ChildGraph", {m_outline.isListing() ? captured : captured + ".get()"});
        m_result.isSettable = !takesCondition(call);
        // For another size a library may pick a kernel with other clusters, which an update accepts and does not apply.
        for (const BoundArgument& bound : bindArguments(call, facts)) {
            if (const auto* number = std::get_if<Number>(bound.value);
                number != nullptr && !isFloating(carrierFor(*number, *bound.parameter))) {
                fix(m_outline.term(*number));
                m_result.unsettable.push_back(m_outline.term(*number).text);
            }
        }
    }

    void write(const Memcpy& copy) {
        const auto [width, rows, toPitch, fromPitch] = termsOf(m_outline, copy);
        if (rows.is(1)) {
            callFor("Memcpy",
                    {m_outline.pointer(copy.to), m_outline.pointer(copy.from), width.text, "cudaMemcpyDefault"}, "1D");
            m_result.isSettable = !isAllocated(copy.to) && !isAllocated(copy.from);
            return;
        }
        // The driver reliably updates only a 1-D memcpy.
        declareParams("cudaMemcpy3DParms");
        for (const auto& [field, place, pitch] :
             {std::tuple("dstPtr", &copy.to, toPitch), {"srcPtr", &copy.from, fromPitch}}) {
            setField(field,
                     fmt::format("make_cudaPitchedPtr({}, {}, {}, {})", cppCast("void*", m_outline.pointer(*place)),
                                 pitch.text, width.text, rows.text));
            fix(pitch);
            fix(m_outline.term(place->offset));
            if (const NamedBuffer& named = m_outline.buffer(place->buffer); named.isCallers()) {
                m_result.fixed.insert(named.pointer());
            }
        }
        setField("extent", fmt::format("make_cudaExtent({}, {}, 1)", width.text, rows.text));
        setField("kind", "cudaMemcpyDefault");
        fix(width);
        fix(rows);
        callFor("Memcpy", {"&params"});
    }

    void write(const Memset& set) {
        const auto [elementSize, width, rows, pitch] = termsOf(m_outline, set);
        const std::string value = memsetValue(m_outline, set);
        declareParams("cudaMemsetParams");
        setField("dst", m_outline.pointer(set.target));
        setField("value", value.starts_with("0x") ? fmt::format("{} /* {} */", value, toText(set.value)) : value);
        setField("elementSize", std::to_string(elementSize.value));
        setField("width", width.text);
        setField("height", rows.text);
        // A node update cannot reliably change a memset's size, and no update that of a 2-D one.
        m_result.unsettable = {width.text, rows.text};
        if (!rows.is(1)) {
            setField("pitch", pitch.text);
            m_result.unsettable.push_back(pitch.text);
            std::ranges::for_each(std::array{width, rows, pitch}, [this](const Term& term) { fix(term); });
        }
        callFor("Memset", {"&params"});
        m_result.isSettable = !isAllocated(set.target);
    }

    void write(const Host& host) {
        callFor("Host", {"&params"});
        if (m_outline.isListing()) {
            declareParams("cudaHostNodeParams");
            setField("fn", cppHostFunction(m_outline, host));
            return;
        }
        const auto elements = [&] {
            const NamedBuffer& named = m_outline.buffer(*host.buffer);
            return fmt::format("{}, {}", named.pointer(), m_outline.term(named.buffer->count).text);
        };
        const std::string amount = m_outline.term(host.value).text;
        std::string work = "[] {}";
        if (host.action == HostAction::Sleep) {
            work = fmt::format("[=] {{ sleepMicroseconds({}); }}", amount);
        } else if (host.action == HostAction::Add) {
            work = fmt::format("[=] {{ addToEach({}, {}); }}", elements(), amount);
        } else if (host.action == HostAction::Print) {
            work = fmt::format("[=] {{ printFirst({}, {}); }}", stringLiteral(host.buffer->text), elements());
        }
        m_result.setup.push_back(fmt::format("const cudaHostNodeParams params = hostWork(definition, {});", work));
    }

    void writeEvent(std::string_view kind, const EventName& event) {
        const std::string& name = m_outline.events().at(event);
        callFor(kind, {m_outline.isListing() ? name : fmt::format("resources.{}.get()", name)});
        m_result.update = fmt::format("cudaGraphExec{}NodeSetEvent", kind);
    }
    void write(const EventRecord& record) { writeEvent("EventRecord", record.event); }
    void write(const EventWait& wait) { writeEvent("EventWait", wait.event); }

    void write(const Alloc& alloc) {
        const NamedBuffer& named = m_outline.buffer(alloc.buffer);
        declareParams("cudaMemAllocNodeParams");
        setField("poolProps.allocType", "cudaMemAllocationTypePinned");
        setField("poolProps.location.type", "cudaMemLocationTypeDevice");
        m_result.setup.emplace_back("cudaGetDevice(&params.poolProps.location.id);");
        setField("bytesize", m_outline.inBytes(m_outline.term(named.buffer->count), alloc.buffer).text);
        addOnly("cudaGraphAddMemAllocNode", {"&params"});
        m_result.after = {fmt::format("{} = ({}*)params.dptr;", named.pointer(), cppType(named.buffer->type))};
    }
    void write(const Free& free) { addOnly("cudaGraphAddMemFreeNode", {m_outline.buffer(free.buffer).pointer()}); }
    void write(const Empty& /*empty*/) { addOnly("cudaGraphAddEmptyNode", {}); }

    /// The node takes a copy of an empty graph, which is then filled in place, so that the handles are the copy's.
    void write(const Child& /*child*/) {
        const std::string empty = m_locals.claim("empty");
        if (m_outline.isListing()) {
            m_result.setup = {fmt::format("cudaGraph_t {};", empty), fmt::format("cudaGraphCreate(&{}, 0);", empty)};
            m_result.cleanup = {fmt::format("cudaGraphDestroy({});", empty)};
        }
        addOnly("cudaGraphAddChildGraphNode", {m_outline.isListing() ? empty : "makeDefinition().get()"});
        m_result.after = {
            fmt::format("cudaGraphChildGraphNodeGetGraph({}, &{});", m_handle, m_outline.graph({m_node.id, 0}))};
    }

    void write(const Conditional& conditional) {
        constexpr std::array types{"If", "If", "While", "Switch"};
        declareParams("cudaGraphNodeParams");
        setField("type", "cudaGraphNodeTypeConditional");
        setField("conditional.handle", m_outline.condition(m_node.name));
        setField("conditional.type", fmt::format("cudaGraphCondType{}", types.at(static_cast<int>(conditional.type))));
        setField("conditional.size", std::to_string(bodyCount(conditional)));
        addOnly("cudaGraphAddNode", {"&params"});
        for (std::uint32_t body = 0; body < bodyCount(conditional); ++body) {
            if (!m_outline.topology().members({m_node.id, body}).empty()) {
                m_result.after.push_back(
                    fmt::format("{} = params.conditional.phGraph_out[{}];", m_outline.graph({m_node.id, body}), body));
            }
        }
    }

    void write(const Other& /*other*/) {
        declareParams("cudaGraphNodeParams");
        addOnly("cudaGraphAddNode", {"&params"});
    }

    const Outline& m_outline;
    const Node& m_node;
    const std::string& m_handle;
    Identifiers& m_locals;
    CppOperation m_result;
};

} // namespace

std::string CppOperation::updateCall(const std::string& handle) const {
    return fmt::format("{}(exec, {}, {})", update, handle, fmt::join(arguments, ", "));
}

CppOperation cppOperation(const Outline& outline, NodeIndex node, const std::string& handle, Identifiers& locals) {
    return CppOperationWriter(outline, outline.topology().node(node), handle, locals).write();
}

} // namespace heddle::exporting
