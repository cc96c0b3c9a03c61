#include "engine/trace/WorkNames.h"
#include "tests/engine/formats/Files.h"

namespace heddle::test {

class KernelNameTest : public QObject {
    Q_OBJECT

private slots:
    void theBriefNameTellsKernelsApart_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("brief");
        QTest::addColumn<QString>("family");
        const auto row = [](const char* name, const char* brief, const char* family) {
            QTest::newRow(brief) << name << brief << family;
        };
        row("stage", "stage", "stage");
        row("_Z4tmplIfLi4EEvPT_S0_", "tmpl", "tmpl");
        row("void at::native::vectorized_elementwise_kernel<4, at::native::BinaryFunctor<float, float, float, "
            "at::native::binary_internal::MulFunctor<float> >, std::array<char*, 3ul> >(int)",
            "Mul", "elementwise_kernel");
        row("void at::native::elementwise_kernel<128, 2, at::native::gpu_kernel_impl<at::native::(anonymous "
            "namespace)::reciprocal_kernel_cuda(at::TensorIteratorBase&)::operator()() const>(int)",
            "reciprocal", "elementwise_kernel");
        row("void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::MeanOps<float>, 4> >(int)",
            "Mean", "reduce_kernel");
        row("void multi_tensor_apply_kernel<TensorListMetadata<2>, BinaryOpListAlphaFunctor<float, 2>, "
            "std::plus<float> >(int)",
            "add", "multi_tensor_apply_kernel");
        row("nvjet_sm90_tst_128x256_64x6_2x1_v_bz_NNT", "gemm 128×256", "gemm");
        row("void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_64x128_32x3_nt_align4>(int)", "gemm 64×128", "gemm");
        row("void cutlass::device_kernel<cutlass::gemm::kernel::GemmUniversal<cute::tuple<cute::C<2>, cute::C<1> >, "
            "cute::tuple<cute::C<256>, cute::C<64> > > >(int)",
            "gemm 256×64", "gemm");
        row("Cijk_Alik_Bljk_BBS_BH_MT160x256x64_MI16x16x1_SN.kd", "gemm 160×256", "gemm");
        row("sm80_xmma_fprop_implicit_gemm_tf32f32_nchw_tilesize128x64x32_stage5", "conv 128×64", "convolution");
        row("cudnn_generated_fort_native_sdpa_sm90_flash_bprop_wgmma_f16_64x64x64", "attention backward", "attention");
        row("triton_poi_fused_add_mul_3", "add_mul_3", "triton_poi");
        row("ncclDevKernel_AllGather_RING_LL(ncclDevKernelArgsStorage<4096ul>)", "nccl AllGather", "nccl");
        row("ncclSymkDevKernel_AllReduce_AGxLL_R_sum_bf16(ncclSymkDevWorkArgs4K)", "nccl AllReduce", "nccl");
        row("ncclAllReduceRingLLKernel_sum_f32(ncclColl)", "nccl AllReduceRingLLKernel", "nccl");
        row("nccl_test_fill(float*)", "nccl_test_fill", "nccl_test_fill");
        row("std::enable_if<(((8)>(0)))&&vllm::T<int>::exists, void>::type vllm::rms_norm_kernel<int, 8>(int*)",
            "rms_norm", "rms_norm_kernel");
        row("_ZN7ck_tile6kentryILi1ENS_12Rmsnorm2dFwdIDF16bEEEEvv", "Rmsnorm2dFwd", "Rmsnorm2dFwd");
    }
    void theBriefNameTellsKernelsApart() {
        QFETCH(QString, name);
        const WorkName names = nameOfKernel(name.toStdString());
        QTEST(QString::fromStdString(names.brief), "brief");
        QTEST(QString::fromStdString(names.family), "family");
    }

    void aMangledNameKeepsItsSymbol() {
        QCOMPARE(nameOfKernel("_Z4tinyPii").whole, "tiny(int*, int)");
        QCOMPARE(nameOfKernel("_Z4tinyPii").symbol, "_Z4tinyPii");
        QCOMPARE(nameOfKernel("tiny").symbol, "");
    }

    void aNameOfAnyLengthIsDemangled() {
        const std::string identifier(100'000, 'k');
        const WorkName names = nameOfKernel("_ZN2ns100000" + identifier + "EPi");
        QVERIFY(names.whole.starts_with("ns::" + identifier));
        QVERIFY(names.brief.starts_with("kkk") && names.brief.size() < 100);
        QCOMPARE(nameOfKernel("_Z4deep" + std::string(1'000'000, 'P') + "i").brief, "deep");
    }

    void brokenNamesStayAsTheyAre() {
        for (const char* name : {"", "_Z", "_Z99x", "<<(", ")>::", "a b"}) {
            QCOMPARE(nameOfKernel(name).whole, name);
        }
    }
};

HEDDLE_TEST(KernelNameTest)

} // namespace heddle::test

#include "KernelNameTest.moc"
