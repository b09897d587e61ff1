/* For testing shape rules: hides part of a tensor, and judges what a rule says from the rest. */
#ifndef TESTS_SUPPORT_BLUR_H
#define TESTS_SUPPORT_BLUR_H

#include "dialects/tensor/tensor.h"

typedef struct Blur {
    uint64_t random;
    Vec(int64_t) symbols; /* the real size of each */
} Blur;

/* Something that inference might know of the tensor. */
Tensor *blurred(Blur *blur, Tensor *tensor);
/* Whether its dtype, its shape and any integers in it are those of the dense tensor. */
bool claim_holds(const Blur *blur, const Tensor *claim, const Tensor *real);

#endif
