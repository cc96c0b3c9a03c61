#include "engine/gpu/compile/Unit.h"

#include "engine/model/StandIns.h"

#include <fmt/format.h>

namespace heddle::cuda {

Unit assembleUnit(const Code& code, const std::string& prelude) {
    Unit unit;
    for (const LinkedFile& file : code.files) {
        if (file.role != FileRole::Binary) {
            unit.files.emplace(file.path, file.contents);
        }
        if (file.role == FileRole::Source) {
            unit.main += fmt::format("#include \"{}\"\n", file.path);
        }
    }
    unit.files.insert_or_assign(ownSourceName, code.source);
    unit.main += fmt::format("#include \"{}\"\n", ownSourceName);
    unit.files.insert_or_assign(preludePath, pdlBeforeHopper + prelude);
    for (const auto& [name, text] : standInHeaders()) {
        unit.files.insert_or_assign(builtInFolder + name, text);
    }
    return unit;
}

} // namespace heddle::cuda
