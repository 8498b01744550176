// Doubles its grid until the GPU is full. With an argument it then keeps the last size, and without one it throws.
#include <cstdio>
#include <thrust/device_vector.h>

int main(int argc, char**) {
    for (size_t cells = size_t(1) << 30;; cells *= 2) {
        if (argc > 1) {
            void* grid;
            cudaError_t status = cudaMalloc(&grid, cells * sizeof(float));
            if (status != cudaSuccess) {
                std::fprintf(stderr, "CUDA error: %s at %zu cells\n", cudaGetErrorString(status), cells);
                std::printf("largest grid: %zu cells\n", cells / 2);
                return 0;
            }
            cudaFree(grid);
        } else {
            thrust::device_vector<float> grid(cells);
        }
        std::printf("grid of %zu cells fits\n", cells);
        std::fflush(stdout);
    }
}
