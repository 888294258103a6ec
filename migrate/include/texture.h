// Texture and surface objects, and the texture references of toolkits before 12.
#pragma once

enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };
template <class T, int dimensions = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
    int normalized, filterMode, addressMode[3];
};
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, CUtexObject, CUsurfObject;

// A reference that normalises gives a float for each component.
#define __NORMALIZED(name, ...)                                                               \
    template <class T, int n> __device__ std::enable_if_t<std::is_integral<T>::value, float>            \
    name(texture<T, n, cudaReadModeNormalizedFloat>, __VA_ARGS__);                            \
    template <int n> __device__ float4 name(texture<uchar4, n, cudaReadModeNormalizedFloat>, __VA_ARGS__);
#define __SAMPLER(name, ...)                                                                  \
    template <class T> __device__ T name(cudaTextureObject_t, __VA_ARGS__);                   \
    template <class T, int n> __device__ T name(texture<T, n, cudaReadModeElementType>, __VA_ARGS__); \
    __NORMALIZED(name, __VA_ARGS__)
__SAMPLER(tex1Dfetch, int) __SAMPLER(tex1D, float) __SAMPLER(tex2D, float, float)
__SAMPLER(tex3D, float, float, float) __SAMPLER(texCubemap, float, float, float)
__SAMPLER(tex1DLayered, float, int) __SAMPLER(tex2DLayered, float, float, int)
__SAMPLER(tex1DLod, float, float) __SAMPLER(tex2DLod, float, float, float) __SAMPLER(tex3DLod, float, float, float, float)

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#define __SURFACE(name, ...)                                                                  \
    template <class T> __device__ void name##write(T, cudaSurfaceObject_t, __VA_ARGS__);      \
    template <class T> __device__ T name##read(cudaSurfaceObject_t, __VA_ARGS__);             \
    template <class T> __device__ void name##read(T*, cudaSurfaceObject_t, __VA_ARGS__);
#define __BOUNDED(name, ...) __SURFACE(name, __VA_ARGS__) __SURFACE(name, __VA_ARGS__, cudaSurfaceBoundaryMode)
__BOUNDED(surf1D, int) __BOUNDED(surf2D, int, int) __BOUNDED(surf3D, int, int, int)
__BOUNDED(surf1DLayered, int, int) __BOUNDED(surf2DLayered, int, int, int)
