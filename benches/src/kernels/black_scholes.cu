__device__ float cdf(float x) { return normcdff(x); }
__device__ double cdf(double x) { return normcdf(x); }

// `Wide` is the type in which the functions are evaluated.
template <class Wide> __device__ void price(float rate, const float4* __restrict__ contracts, float2* __restrict__ prices, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    auto [spot, strike, years, volatility] = contracts[i];
    float spread = volatility * sqrtf(years), drift = (rate + 0.5f * volatility * volatility) * years;
    float d1 = ((float)log((Wide)(spot / strike)) + drift) / spread;
    float n1 = cdf((Wide)d1), n2 = cdf((Wide)(d1 - spread));
    float discounted = strike * (float)exp((Wide)(-rate * years));
    prices[i] = {spot * n1 - discounted * n2, discounted * (1 - n2) - spot * (1 - n1)};
}

extern "C" __global__ void twin(float rate, const float4* contracts, float2* prices, size_t n) {
    price<double>(rate, contracts, prices, n);
}

extern "C" __global__ void inexact(float rate, const float4* contracts, float2* prices, size_t n) {
    price<float>(rate, contracts, prices, n);
}
