#include "engine/formats/codegen/CppDeclarations.h"

#include "engine/base/Error.h"
#include "engine/formats/codegen/CppTokens.h"
#include "engine/model/TensorMap.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

/// "a::b::f<int>(int*)" has the namespace "a::b", the bare name "f" and, without its parameters, "a::b::f<int>".
struct KernelName {
    explicit KernelName(const KernelFacts& facts) : instance(spelledInSource(facts.name.text)) {
        instance.erase(0, instance.starts_with("::") ? 2 : 0);
        if (instance.ends_with(')')) {
            instance.erase(instance.find('('));
        }
        bare = instance.substr(0, instance.find('<'));
        if (const std::size_t colons = bare.rfind("::"); colons != std::string::npos) {
            space = bare.substr(0, colons);
            bare.erase(0, colons + 2);
        }
    }

    bool isTemplate() const { return instance.ends_with('>'); }

    std::string instance;
    std::string space;
    std::string bare;
};

class Declarer {
public:
    explicit Declarer(const Outline& outline) : m_outline(outline) {
        for (const LinkedFile& file : outline.document().linked.files) {
            if (file.role == FileRole::Source || file.role == FileRole::Header) {
                File& read = m_files[file.path];
                read.tokens = cppTokens(*file.contents);
                read.types = typesDefinedIn(read.tokens);
                read.isHeader = file.role == FileRole::Header && !file.path.ends_with(".cu");
            }
        }
    }

    CppDeclarations write() {
        std::vector<const KernelFacts*> declared;
        for (const auto& [name, facts] : m_outline.kernels()) {
            if (!facts->isCall && !facts->isPrecompiled && m_files.contains(facts->file) && needsDeclaration(*facts)) {
                declared.push_back(facts);
            }
        }
        std::ranges::for_each(m_outline.buffers(), [this](const NamedBuffer& named) { checkVariable(named); });
        if (!m_causes.empty()) {
            throw Error(
                fmt::format("A header and a source cannot reach all that this graph uses. Change the following, or "
                            "export to a .cu file, which includes the kernels' files.\n{}",
                            fmt::join(m_causes, "\n")));
        }
        for (const std::string& header : m_headers) {
            m_result.text += m_outline.includeOf(header);
        }
        m_result.text += m_headers.empty() ? "" : "\n";
        for (const KernelFacts* facts : declared) {
            declare(*facts);
        }
        return m_result;
    }

private:
    struct File {
        std::vector<CppToken> tokens;
        Words types;
        bool isHeader = false;
    };

    std::span<const CppToken> inSource(const KernelFacts& facts) const {
        return kernelDeclarationIn(m_files.at(facts.file).tokens, KernelName(facts).bare, facts.line);
    }

    /// Notes the headers that it needs, and why it cannot be declared.
    bool needsDeclaration(const KernelFacts& facts) {
        const KernelName name(facts);
        const std::span<const CppToken> written = inSource(facts);
        const bool isLocal = std::ranges::count(written, "static", &CppToken::text) > 0 ||
                             facts.symbol.find("_GLOBAL__N") != std::string::npos;
        std::string types = name.instance.substr(std::min(name.instance.find('<'), name.instance.size()));
        for (const Parameter& parameter : facts.parameters) {
            types += ' ' + parameter.type;
        }
        if (m_files.at(facts.file).isHeader && (isLocal || name.isTemplate())) {
            m_headers.insert(facts.file);
            requireTypes(types, facts);
            return false;
        }
        if (isLocal) {
            m_causes.insert(fmt::format("The kernel {} is local to {}. Remove its \"static\" or its unnamed namespace.",
                                        name.instance, facts.file));
        } else if (name.isTemplate() && written.empty()) {
            m_causes.insert(
                fmt::format("The declaration of the template {} was not found in {}. Move the template to a header.",
                            name.instance, facts.file));
        }
        requireTypes(name.isTemplate() ? types + ' ' + declarationText(written) : types, facts);
        return true;
    }

    void requireTypes(std::string_view types, const KernelFacts& facts) {
        const Words parameters = templateParameters(inSource(facts));
        for (const std::string& word : wordsIn(types)) {
            const auto definer = [&](bool isHeader) {
                return std::ranges::find_if(m_files, [&](const auto& file) {
                    return file.second.isHeader == isHeader && file.second.types.contains(word);
                });
            };
            if (parameters.contains(word)) {
                continue;
            }
            if (const auto header = definer(true); header != m_files.end()) {
                m_headers.insert(header->first);
            } else if (const auto source = definer(false); source != m_files.end()) {
                m_causes.insert(
                    fmt::format("The kernel {} needs the type {}, which {} defines. Move the type to a header.",
                                facts.name.text, word, source->first));
            }
        }
    }

    static Words templateParameters(std::span<const CppToken> declaration) {
        Words names;
        for (std::size_t at = 1; at < declaration.size() && declaration[at].text != "__global__"; ++at) {
            if (declaration[at - 1].text == "class" || declaration[at - 1].text == "typename") {
                names.emplace(declaration[at].text);
            }
        }
        return names;
    }

    /// Each file that is compiled apart has device variables of its own.
    void checkVariable(const NamedBuffer& named) {
        const std::string& variable = named.buffer->variable;
        const std::string bare = variable.substr(variable.rfind(':') + 1);
        for (const auto& [path, file] : m_files) {
            bool isOnDevice = false;
            for (const CppToken& token : file.tokens) {
                isOnDevice = token.text == "__device__" || token.text == "__constant__" ||
                             (isOnDevice && token.text != ";" && token.text != "{" && token.text != "=");
                if (isOnDevice && token.text == bare) {
                    m_causes.insert(fmt::format("The buffer {} is the variable {} of {}. Move the variable and its "
                                                "kernels to the document's own source.",
                                                named.buffer->name.text, variable, path));
                }
            }
        }
    }

    void declare(const KernelFacts& facts) {
        const KernelName name(facts);
        const std::string file = commentText(m_outline.pathFromOutput(facts.file));
        Texts types;
        Texts parameters;
        for (const Parameter& parameter : facts.parameters) {
            const std::string& type = types.emplace_back(isTensorMap(parameter) ? "CUtensorMap" : parameter.type);
            parameters.push_back(
                parameter.name.empty() || type.find('(') != std::string::npos ? type : type + ' ' + parameter.name);
        }
        Lines lines(Language::Cpp);
        if (name.isTemplate()) {
            m_result.hasTemplate = true;
            lines.add(fmt::format("// Compile {} with {} too. It must instantiate this, as with:\n//     template "
                                  "__global__ void {}({});",
                                  file, templateStubFlag, name.instance, fmt::join(types, ", ")));
        }
        const auto declares = [&](const std::string& header) {
            return !kernelDeclarationIn(m_files.at(header).tokens, name.bare, 0).empty();
        };
        const std::string inTemplate = name.isTemplate() ? declarationText(inSource(facts)) : "";
        if (std::ranges::none_of(m_headers, declares) &&
            (inTemplate.empty() || m_templates.insert(name.space + inTemplate).second)) {
            if (!name.space.empty()) {
                lines.add(fmt::format("namespace {} {{", name.space));
            }
            if (name.isTemplate()) {
                lines.add(inTemplate + ';');
            } else {
                lines.addCall(fmt::format("{}__global__ void {}", facts.symbol.starts_with("_Z") ? "" : "extern \"C\" ",
                                          name.bare),
                              parameters, "; // in " + file);
            }
            if (!name.space.empty()) {
                lines.add("} // namespace " + name.space);
            }
        }
        m_result.text += lines.text().empty() ? "" : lines.text() + '\n';
    }

    const Outline& m_outline;
    std::map<std::string, File> m_files;
    Words m_headers;
    /// A template's default arguments may be given only once.
    Words m_templates;
    Words m_causes;
    CppDeclarations m_result;
};

} // namespace

CppDeclarations cppDeclarations(const Outline& outline) {
    return Declarer(outline).write();
}

} // namespace heddle::exporting
