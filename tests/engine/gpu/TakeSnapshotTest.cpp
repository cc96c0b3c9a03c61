#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/gpu/compile/Binary.h"
#include "engine/gpu/compile/Nvrtc.h"
#include "engine/gpu/take/ProgramMemory.h"
#include "engine/gpu/take/TensorTypes.h"
#include "engine/trace/MemoryComparison.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <cstring>
#include <fstream>

namespace heddle::test {

namespace {

constexpr std::uint64_t firstAddress = 0x7f0000000000;
constexpr std::uint64_t regionSize = 3 * snapshotPageSize + 100;

std::uint64_t addressOfRegion(std::uint64_t number) {
    return firstAddress + (number << 24U);
}

/// Three regions of zeros. The first points to the second from its last page, and nothing points to the third.
class PausedInMemory final : public take::PausedProgram {
public:
    PausedInMemory() {
        const std::uint64_t pointer = addressOfRegion(1) + 40;
        std::memcpy(&regions[0][3 * snapshotPageSize + 8], &pointer, sizeof pointer);
        regions[1][snapshotPageSize] = 'b';
        regions[2][0] = 'c';
    }

    std::optional<std::string_view> read(RegionKind /*kind*/, take::AddressRange range) override {
        return std::string_view(regions.at((range.start - firstAddress) >> 24U))
            .substr(range.start & 0xffffffU, range.size.value);
    }
    std::optional<take::AddressRange> rangeAround(std::uint64_t /*address*/) override { return {}; }
    std::optional<take::AddressRange> variable(std::uint64_t /*module*/, const std::string& /*symbol*/) override {
        return {};
    }
    std::vector<std::filesystem::path> modules() override { return {}; }
    std::optional<std::size_t> moduleWithHandle(std::uint64_t /*handle*/) override { return {}; }
    LaunchEnd launch() override {
        regions[0][5] = 'x';
        regions[1][snapshotPageSize] = 0;
        return LaunchEnd::Finished;
    }

    std::vector<std::string> regions{3, std::string(regionSize, '\0')};
};

struct SavedFolder {
    SavedFolder() {
        PausedInMemory program;
        SnapshotWriter writer(path);
        take::ProgramMemory memory(program, writer);
        for (std::uint64_t number = 0; number < 3; ++number) {
            memory.add({RegionKind::Device, addressOfRegion(number), {regionSize}});
        }
        memory.want(firstAddress + 7);
        memory.saveBefore([](Bytes /*done*/, Bytes /*known*/) {});
        const LaunchEnd end = program.launch();
        memory.saveAfter();
        writer.finish({"id", 90, "{}", {writer.addModule("module-1.cubin", "code")}, memory.saved(), end});
    }

    /// Of reading all of it. Empty if that succeeds.
    std::string problem(const std::string& id = "id") const try {
        const SnapshotFolder folder(path, id);
        folder.module(folder.index().modules.at(0));
        for (const MemoryRegion& region : folder.index().regions) {
            for (const auto* pages : {&region.before, &region.after}) {
                for (const SavedPage& page : *pages) {
                    std::string bytes(region.sizeOfPage(page.number), '\0');
                    folder.read(&page, bytes);
                }
            }
        }
        return "";
    } catch (const Error& error) {
        return error.what();
    }

    QTemporaryDir parent;
    std::filesystem::path path = parent.filePath("step.data").toStdString();
};

} // namespace

class TakeSnapshotTest : public QObject {
    Q_OBJECT

private slots:
    void itSavesWhatCanBeReachedAndNoZeros() {
        const SavedFolder saved;
        const SnapshotFolder folder(saved.path, "id");
        const std::vector<MemoryRegion>& regions = folder.index().regions;
        QCOMPARE(regions.size(), 2U);
        QVERIFY(!regions[0].isFixed && regions[1].isFixed);
        QVERIFY(regions[0].before.size() == 1 && regions[0].before[0].number == 3 && regions[0].after.size() == 1);
        QVERIFY(regions[1].after.size() == 1 && !regions[1].after[0].offset);
        QCOMPARE(file_size(saved.path / "pages"), 100 + 2 * snapshotPageSize);
        std::string page(snapshotPageSize, '?');
        folder.read(regions[0].after.data(), page);
        QCOMPARE(page.find_first_not_of('\0'), 5U);
        for (const auto& path : {saved.path, saved.path / "pages", saved.path / "index"}) {
            QVERIFY((status(path).permissions() & ~std::filesystem::perms::owner_all) == std::filesystem::perms::none);
        }
    }

    void anyDamageIsNamed() {
        QCOMPARE(SavedFolder().problem(), "");
        QVERIFY(SavedFolder().problem("other").find("another snapshot") != std::string::npos);
        for (const char* name : {"index", "pages", "module-1.cubin"}) {
            const SavedFolder saved;
            const std::string whole = readExactly(saved.path / name);
            const auto isRefused = [&] {
                return saved.problem().find("step.data, cannot be used") != std::string::npos;
            };
            for (std::size_t at = 0; at < whole.size(); at += 1 + whole.size() / 150) {
                std::string flipped = whole;
                flipped[at] ^= 4;
                for (const std::string& bytes : {flipped, whole.substr(0, at)}) {
                    std::ofstream(saved.path / name) << bytes;
                    QVERIFY2(isRefused(), fmt::format("{} at {}", name, at).c_str());
                }
            }
            remove(saved.path / name);
            QVERIFY(isRefused());
        }
    }

    void aFolderOfTheUsersIsNotReplaced() {
        const SavedFolder saved;
        SnapshotWriter::requireReplaceable(saved.path);
        remove(saved.path / "index");
        QVERIFY_THROWS_EXCEPTION(Error, SnapshotWriter{saved.path});
        QVERIFY(exists(saved.path / "pages"));
    }

    void theChunksOfAnExpandableSegmentAreOneRegion() {
        const QTemporaryDir parent;
        PausedInMemory program;
        SnapshotWriter writer(parent.filePath("step.data").toStdString());
        take::ProgramMemory memory(program, writer);
        for (const std::uint64_t chunk : {2, 0, 1, 5}) {
            memory.add({RegionKind::Device, firstAddress + 64 * chunk, {64}}, true);
        }
        memory.add({RegionKind::Device, firstAddress + 64 * 6, {64}});
        QCOMPARE(memory.regionAt(firstAddress + 100)->size.value, 192U);
        QVERIFY(memory.regionAt(firstAddress + 192) == nullptr);
        QCOMPARE(memory.regionAt(firstAddress + 64 * 5)->size.value, 64U);
    }

    void onlyTensorsThatOutliveTheLaunchCount() {
        const auto tensor = [](const char* name, std::uint64_t address, TensorRole role) {
            return Buffer{.name = BufferName(name),
                          .count = 2,
                          .tolerance = Number::real(0.01),
                          .saved = SavedTensor{address, role}};
        };
        const std::vector buffers{tensor("kept", 1000, TensorRole::Result),
                                  tensor("dropped", 1008, TensorRole::Temporary)};
        const auto compared = [&](std::array<float, 5> actual) {
            const std::array<float, 5> expected{1, 2, 3, 4, 5};
            MemoryComparison comparison(buffers);
            comparison.add(1000, {reinterpret_cast<const char*>(&actual), sizeof actual},
                           {reinterpret_cast<const char*>(&expected), sizeof expected});
            return comparison.result();
        };
        QVERIFY(compared({1, 2, 9, 9, 5}).verdict == ReplayVerdict::Same);
        QVERIFY(compared({1, 2.001F, 3, 4, 5}).verdict == ReplayVerdict::WithinTolerance);
        QVERIFY(compared({1, 2, 3, 4, 6}).verdict == ReplayVerdict::Differs);
        const ReplayChecked wrong = compared({1, 3, 3, 4, 5});
        QVERIFY(wrong.verdict == ReplayVerdict::Differs && wrong.differences.at(0).check.worstIndex == 1);
    }

    void machineCodeTellsItsWaitsAndVariables() {
        const char* source =
            R"(__device__ int plain; __device__ int set = 3; __constant__ int given[2]; __device__ int* address = &plain;
extern "C" __global__ void waits() { cudaGridDependencySynchronize(); *address = set++ + given[1]; }
extern "C" __global__ void triggers() { cudaTriggerProgrammaticLaunchCompletion(); plain = 1; })";
        for (const int capability : {90, 100, 120}) {
            const std::string cubin = cuda::compileWithNvrtc({.code = {source}, .capability = capability}).cubin;
            QCOMPARE(cuda::kernelsWithWaits(cubin).size(), 2U);
            for (const KernelFacts& kernel : cuda::kernelsWithWaits(cubin)) {
                QCOMPARE(kernel.waits, kernel.symbol == "waits");
            }
            const std::vector<std::string> variables = cuda::variablesInCubin(cubin);
            QCOMPARE(std::set(variables.begin(), variables.end()), (std::set<std::string>{"given", "plain", "set"}));
        }
    }

    void aKernelsNameTellsItsTensorsTypes() {
        const auto typeIn = [](const char* kernel, std::uint32_t argument, bool isResult) {
            const auto sign = take::typeSignOf(kernel, {.argument = argument}, isResult);
            return sign ? std::string(spell(sign->type)) + (sign->weight < take::TypeSign::declared ? "?" : "")
                        : "none";
        };
        QCOMPARE(typeIn("scale(float const*, __half*, char*)", 1, true), "f16");
        QCOMPARE(typeIn("scale(float const*, __half*, char*)", 2, true), "none");
        QCOMPARE(typeIn("nvjet_sm90_tss_64x8_64x16_4x1_v_bz_TNT", 0, false), "bf16?");
        QCOMPARE(typeIn("nvjet_sm90_tss_64x8_64x16_4x1_v_bz_TNT", 0, true), "f32?");
        const char* argmax = "void at::native::reduce_kernel<512, 1, ReduceOp<c10::BFloat16, ArgMaxOps<float>, "
                             "unsigned int, long> >(Op)";
        QCOMPARE(typeIn(argmax, 0, false), "bf16?");
        QCOMPARE(typeIn(argmax, 0, true), "i64?");
        QCOMPARE(typeIn("triton_poi_fused_add_0", 0, true), "none");
        QVERIFY(take::typeSignOf({.text = "buf0 = empty_strided_cuda((1, 8), (8, 1), torch.bfloat16)"})->type ==
                ElementType::BF16);
    }
};

HEDDLE_TEST(TakeSnapshotTest)

} // namespace heddle::test

#include "TakeSnapshotTest.moc"
