//! The functions of one number, on whole vectors.

use crate::network::kernel::{ROUNDER, Vector};

/// Adding this leaves a whole power of two in the low bits, ready to become a float's exponent.
const EXPONENT_ROUNDER: f32 = ROUNDER + 127.0;
const MANTISSA_BITS: u32 = 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Identity,
    Relu,
    Mish,
    Silu,
}

impl Function {
    #[inline(always)]
    pub fn apply<V: Vector>(self, x: V) -> V {
        match self {
            Self::Identity => x,
            Self::Relu => x.max(V::zero()),
            Self::Mish => {
                // x * tanh(ln(1 + e^x)), with one exponential.
                let power = exp(x);
                x - (x + x) / (power * (power + V::splat(2.0)) + V::splat(2.0))
            }
            Self::Silu => x - x / (exp(x) + V::splat(1.0)),
        }
    }
}

/// Right to within six parts in a million from -30 to 20, and flat beyond.
#[inline(always)]
fn exp<V: Vector>(x: V) -> V {
    let x = x.max(V::splat(-30.0)).min(V::splat(20.0));
    let doublings = x * V::splat(std::f32::consts::LOG2_E);
    let whole = doublings + V::splat(EXPONENT_ROUNDER);
    let rest = doublings - (whole - V::splat(EXPONENT_ROUNDER));
    // By Estrin's scheme, since the chain of steps limits the speed more than their number.
    let square = rest * rest;
    let high =
        rest * V::splat(0.055_917_86) + V::splat(0.240_247_45) + square * V::splat(0.009_570_102);
    let power = rest * V::splat(0.693_121_8) + V::splat(0.999_999_3) + square * high;
    power * whole.shift_left(MANTISSA_BITS)
}

/// For transformers. It is right to within one part in 10,000 from -60 to 60, and flat below.
#[inline(always)]
pub fn quick_exp2<V: Vector>(x: V) -> V {
    let x = x.max(V::splat(-60.0));
    let whole = x + V::splat(EXPONENT_ROUNDER);
    let rest = x - (whole - V::splat(EXPONENT_ROUNDER));
    let mut power = V::splat(0.055_171_67);
    for coefficient in [0.242_611_12, 0.693_261, 0.999_928_06] {
        power = power.mul_add(rest, V::splat(coefficient));
    }
    power * whole.shift_left(MANTISSA_BITS)
}

/// The sine and the cosine of an angle in whole turns, each to within 0.0001.
#[inline(always)]
pub fn sin_cos<V: Vector>(turns: V) -> (V, V) {
    let turns = turns - ((turns + V::splat(ROUNDER)) - V::splat(ROUNDER));
    // Taylor's series for half of the angle, which is then doubled.
    let half = turns * V::splat(std::f32::consts::PI);
    let square = half * half;
    let (mut sin, mut cos) = (V::splat(1.0 / 362_880.0), V::splat(1.0 / 40_320.0));
    for (odd, even) in [(-5040.0, -720.0), (120.0, 24.0), (-6.0, -2.0), (1.0, 1.0)] {
        sin = sin.mul_add(square, V::splat(1.0 / odd));
        cos = cos.mul_add(square, V::splat(1.0 / even));
    }
    let sin = sin * half;
    ((sin + sin) * cos, cos * cos - sin * sin)
}

/// Lambert's continued fraction, which is right to within 0.0002 and vectorises.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.9, 4.9);
    let square = x * x;
    let above = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    above / (135_135.0 + square * (62_370.0 + square * (3150.0 + square * 28.0)))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::network::kernel::{Backend, Kernel};

    struct Check(f32);

    impl Kernel for Check {
        #[inline(always)]
        fn run<V: Vector>(self) {
            let (x, vector) = (self.0, V::splat(self.0));
            let (sin, cos) = sin_cos(vector);
            let found = [exp(vector), quick_exp2(vector), sin, cos, Function::Silu.apply(vector)];
            let [exp, exp2, sin, cos, silu] = found.map(|it| f32::from_bits(it.words()[0]));
            assert!((exp / x.exp() - 1.0).abs() < 6e-6, "exp {x}");
            assert!((exp2 / x.exp2() - 1.0).abs() < 1e-4, "exp2 {x}");
            assert!((sin - (x.fract() * TAU).sin()).abs() < 1e-4, "sin {x}");
            assert!((cos - (x.fract() * TAU).cos()).abs() < 1e-4, "cos {x}");
            assert!((silu - x / (1.0 + (-x).exp())).abs() < 1e-4, "silu {x}");
            assert!((tanh(x) - x.tanh()).abs() < 2e-4, "tanh {x}");
        }
    }

    #[test]
    fn every_backend_keeps_each_function_within_its_stated_error() {
        for backend in Backend::available() {
            (-3000..2000).for_each(|step| backend.run(Check(step as f32 * 0.009_99)));
        }
    }
}
