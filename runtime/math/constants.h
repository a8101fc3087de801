// Written by derive_constants.py. A constant is the sum of its array; a
// polynomial p starts with its constant term, and its error is relative.

#ifndef RUNTIME_MATH_CONSTANTS_H_
#define RUNTIME_MATH_CONSTANTS_H_

#include <array>
#include <cstdint>

namespace libacc::math {

template <typename T>
struct Constants;

template <>
struct Constants<double> {
  // Any exponent times the first part is exact.
  static constexpr std::array<double, 2> kLn2 = {0x1.62e42fefa38p-1,
                                                 0x1.ef35793c7673p-45};
  static constexpr std::array<double, 2> kLn10 = {0x1.26bb1bbb55516p+1,
                                                  -0x1.f48ad494ea3e9p-53};
  static constexpr std::array<double, 2> kLog2E = {0x1.71547652b82fep+0,
                                                   0x1.777d0ffda0d24p-56};
  static constexpr std::array<double, 2> kLog10E = {0x1.bcb7b1526e50ep-2,
                                                    0x1.95355baaafad3p-57};
  static constexpr std::array<double, 2> kTwelfth = {0x1.5555555555555p-4,
                                                     0x1.5555555555555p-58};
  static constexpr std::array<double, 3> kHalfPi = {
      0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
  static constexpr std::array<double, 1> kTwoOverPi = {0x1.45f306dc9c883p-1};
  // For erfc, t = (x - centre) / (x + centre).
  static constexpr std::array<double, 1> kErfcCentre = {0x1p+2};

  // (e^x - 1) / x = 1 + x p(x), within 2^-55.5.
  static constexpr std::array<double, 10> kExp = {
      0x1.0000000000005p-1,  0x1.555555555553dp-3,  0x1.555555555210fp-5,
      0x1.1111111118208p-7,  0x1.6c16c17f2f021p-10, 0x1.a01a017988a92p-13,
      0x1.a019a69f07bbcp-16, 0x1.71de7e5fa6ee8p-19, 0x1.28a2943c2758ap-22,
      0x1.ae7a920f7f552p-26};

  // 2 atanh(x/2) / x = 1 + x^2 p(x^2), within 2^-59.4.
  static constexpr std::array<double, 7> kLog = {
      0x1.5555555555594p-4,  0x1.999999997f72cp-7,  0x1.249249423d1b1p-9,
      0x1.c71c51d3e0212p-12, 0x1.746648c56ddcap-14, 0x1.39a0cffdc705dp-16,
      0x1.2f0e129a6faafp-18};

  // The same = 1 + x^2/12 + x^4 p(x^2), within 2^-66.2.
  static constexpr std::array<double, 7> kPreciseLog = {
      0x1.9999999999b45p-7, 0x1.2492492455c17p-9,  0x1.c71c722ff1878p-12,
      0x1.745ce91b86c6p-14, 0x1.3b1f0ce04d94fp-16, 0x1.0f7d269331b62p-18,
      0x1.0e5a9d1ed540ap-20};

  // sin(x) / x = 1 + x^2 p(x^2), within 2^-57.9.
  static constexpr std::array<double, 6> kSin = {
      -0x1.5555555555548p-3, 0x1.111111110f72dp-7,   -0x1.a01a019be8906p-13,
      0x1.71de3554938bdp-19, -0x1.ae5e4aff23ac2p-26, 0x1.5d8b2c1bfc4bdp-33};

  // cos(x) = 1 + x^2 p(x^2), within 2^-63.8.
  static constexpr std::array<double, 7> kCos = {-0x1p-1,
                                                 0x1.555555555554ap-5,
                                                 -0x1.6c16c16c14e28p-10,
                                                 0x1.a01a019c62e68p-16,
                                                 -0x1.27e4f7d3893e4p-22,
                                                 0x1.1ee9c8570e245p-29,
                                                 -0x1.8f9cccef752a3p-37};

  // atan(x) / x = 1 + x^2 p(x^2), within 2^-57.3.
  static constexpr std::array<double, 20> kAtan = {
      -0x1.555555555551dp-2,  0x1.9999999994b2ap-3,  -0x1.249249235b8ddp-3,
      0x1.c71c7177f1d86p-4,   -0x1.745d112838a0ep-4, 0x1.3b1360a94707cp-4,
      -0x1.110e21d2aa6f8p-4,  0x1.e1b97f3da4f64p-5,  -0x1.ae55096997cb9p-5,
      0x1.82bb6365a8f4dp-5,   -0x1.5952abd1e9b9ep-5, 0x1.2b8aa9f506f5cp-5,
      -0x1.e7f86ec5a95ebp-6,  0x1.65cb8622058a2p-6,  -0x1.c2ff51fdfd16cp-7,
      0x1.d14dfd9d85a16p-8,   -0x1.73a83b984ef2fp-9, 0x1.aac07ebff3d86p-11,
      -0x1.37417a0ff51ecp-13, 0x1.af3c2a9a965ccp-17};

  // asin(x) / x = 1 + x^2 p(x^2), within 2^-55.8.
  static constexpr std::array<double, 12> kAsin = {
      0x1.5555555555399p-3, 0x1.333333336d0c6p-4,  0x1.6db6db438bf1dp-5,
      0x1.f1c72bdb3836fp-6, 0x1.6e89fd4d337c6p-6,  0x1.1c6b575742861p-6,
      0x1.c70876a6feda2p-7, 0x1.8e7ce740fc94ep-7,  0x1.ae2946e15bc09p-8,
      0x1.3e5cdb40af60fp-6, -0x1.075a90079030dp-6, 0x1.04975b2137fa3p-5};

  // erf(x) / x = 1 + p(x^2), within 2^-56.0.
  static constexpr std::array<double, 12> kErf = {
      0x1.06eba8214db68p-3,   -0x1.812746b0379b1p-2,  0x1.ce2f21a04082ep-4,
      -0x1.b82ce311eba5fp-6,  0x1.565bccf79918cp-8,   -0x1.c02db00a4932ep-11,
      0x1.f9a2b66c1a28p-14,   -0x1.f4ca130bd4b37p-17, 0x1.b97dc7cd14904p-20,
      -0x1.5bfb9f8386962p-23, 0x1.d6d1129df1c7dp-27,  -0x1.aadfed8c5cab7p-31};

  // (1 + 2x) e^(x^2) erfc(x) = 1 + p(t), within 2^-54.3.
  static constexpr std::array<double, 22> kErfc = {
      0x1.dd2c8b74febf8p-3,  -0x1.1df1ad154a29ep-3,  0x1.f7f5df66fb741p-7,
      0x1.16ecefcfa616ep-4,  -0x1.9ddb23c3db71ap-4,  0x1.7fee004df7308p-4,
      -0x1.0fb06dff6a8d4p-4, 0x1.3079edf96024ap-5,   -0x1.09623853333ecp-6,
      0x1.49c671ea05e04p-8,  -0x1.8d4ac25bbeca3p-11, -0x1.a1dee17989d9p-13,
      0x1.3be2cdc266771p-13, -0x1.995c091919e9p-16,  -0x1.78ef1f3c591d2p-17,
      0x1.7f14dedb5b95ap-18, 0x1.4f6ec7e83eb23p-22,  -0x1.b80c27625d1b3p-21,
      0x1.e5acba7b1f3cep-25, 0x1.b475c165319b6p-24,  -0x1.2616f2dc01451p-27,
      -0x1.26758317f1da6p-27};
};

template <>
struct Constants<float> {
  // Any exponent times the first part is exact.
  static constexpr std::array<float, 2> kLn2 = {0x1.62e4p-1, 0x1.7f7d1cp-20};
  static constexpr std::array<float, 2> kLn10 = {0x1.26bb1cp+1,
                                                 -0x1.12aabap-25};
  static constexpr std::array<float, 2> kLog2E = {0x1.715476p+0, 0x1.4ae0cp-26};
  static constexpr std::array<float, 2> kLog10E = {0x1.bcb7b2p-2,
                                                   -0x1.5b235ep-27};
  static constexpr std::array<float, 2> kTwelfth = {0x1.555556p-4,
                                                    -0x1.555556p-29};
  static constexpr std::array<float, 3> kHalfPi = {
      0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50};
  static constexpr std::array<float, 1> kTwoOverPi = {0x1.45f306p-1};
  // For erfc, t = (x - centre) / (x + centre).
  static constexpr std::array<float, 1> kErfcCentre = {0x1p+1};

  // (e^x - 1) / x = 1 + x p(x), within 2^-26.1.
  static constexpr std::array<float, 5> kExp = {0x1.fffffep-2, 0x1.5554aep-3,
                                                0x1.555722p-5, 0x1.1228ccp-7,
                                                0x1.6b6536p-10};

  // 2 atanh(x/2) / x = 1 + x^2 p(x^2), within 2^-30.2.
  static constexpr std::array<float, 3> kLog = {0x1.55557ap-4, 0x1.995ed8p-7,
                                                0x1.31e052p-9};

  // The same = 1 + x^2/12 + x^4 p(x^2), within 2^-36.7.
  static constexpr std::array<float, 3> kPreciseLog = {
      0x1.999a02p-7, 0x1.2451d4p-9, 0x1.dfbd1ep-12};

  // sin(x) / x = 1 + x^2 p(x^2), within 2^-27.8.
  static constexpr std::array<float, 3> kSin = {-0x1.555544p-3, 0x1.1106c8p-7,
                                                -0x1.991dp-13};

  // cos(x) = 1 + x^2 p(x^2), within 2^-32.5.
  static constexpr std::array<float, 4> kCos = {
      -0x1p-1, 0x1.555548p-5, -0x1.6c0b16p-10, 0x1.99a128p-16};

  // atan(x) / x = 1 + x^2 p(x^2), within 2^-25.6.
  static constexpr std::array<float, 8> kAtan = {
      -0x1.5554cap-2, 0x1.99759cp-3, -0x1.22ef6ap-3, 0x1.b40856p-4,
      -0x1.338896p-4, 0x1.5dbd24p-5, -0x1.06f59p-6,  0x1.747062p-9};

  // asin(x) / x = 1 + x^2 p(x^2), within 2^-27.6.
  static constexpr std::array<float, 5> kAsin = {
      0x1.5555c8p-3, 0x1.330246p-4, 0x1.747212p-5, 0x1.8caecep-6, 0x1.58f46p-5};

  // erf(x) / x = 1 + p(x^2), within 2^-29.3.
  static constexpr std::array<float, 7> kErf = {
      0x1.06eba8p-3, -0x1.81273ep-2,  0x1.ce2cfp-4,  -0x1.b7f858p-6,
      0x1.53ff92p-8, -0x1.a3c95cp-11, 0x1.48edeep-14};

  // (1 + 2x) e^(x^2) erfc(x) = 1 + p(t), within 2^-25.5.
  static constexpr std::array<float, 10> kErfc = {
      0x1.1ba03ap-2,  -0x1.7bf61cp-4, -0x1.54084ep-3, 0x1.4ffc7p-3,
      -0x1.bc0c2cp-5, -0x1.082a2p-7,  0x1.1af6a6p-7,  0x1.597d64p-10,
      -0x1.4391ep-10, -0x1.a8b268p-12};
};

// 2/pi, with the binary point after the first word.
inline constexpr std::array<uint64_t, 20> kTwoOverPiBits = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
    0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

}  // namespace libacc::math

#endif  // RUNTIME_MATH_CONSTANTS_H_
