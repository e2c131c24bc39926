//! The single layers of a KataGo model file, and the limits on them.

use super::tokens::Tokens;
use crate::network::formats::error::BadNetwork;
use crate::network::ops::{Activation, Dense, Filters, Function, PACK, WIDEST_STEM};

pub const MOST_CHANNELS: usize = 1024;
/// A feed-forward layer is wider than its trunk.
const MOST_OUTPUTS: usize = 4 * MOST_CHANNELS;
/// With channels counted in whole packs. The largest published network, b40c768nbt, has 233 million.
const MOST_WEIGHTS: usize = 300_000_000;

pub type Result<T> = std::result::Result<T, BadNetwork>;

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(BadNetwork::damaged(otherwise)) }
}

pub fn require_fit(fits: bool) -> Result<()> {
    require(fits, "the sizes of its layers do not fit together")
}

pub fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(BadNetwork::Unsupported(what.into()))
}

pub struct Reader<'a> {
    pub tokens: Tokens<'a>,
    pub version: usize,
    /// How many the layers so far have.
    pub weights: usize,
}

impl Reader<'_> {
    /// The sizes that follow a layer's name.
    pub fn named<const COUNT: usize>(&mut self) -> Result<[usize; COUNT]> {
        self.tokens.word()?;
        self.tokens.counts()
    }

    /// Fields that are kept for later options. One that is set changes what the network computes.
    pub fn spare_fields<const COUNT: usize>(&mut self) -> Result<()> {
        if self.tokens.counts()? == [0; COUNT] {
            Ok(())
        } else {
            unsupported("a network with an option of a later KataGo")
        }
    }

    /// Checks a layer's sizes, and then reads its weights.
    fn weights(
        &mut self,
        width: usize,
        inputs: usize,
        outputs: usize,
        most: usize,
    ) -> Result<Filters> {
        require_fit(outputs > 0)?;
        if outputs > most {
            return Err(BadNetwork::TooLarge(format!("{most} channels in a layer")));
        }
        self.weights +=
            width * width * inputs.next_multiple_of(PACK) * outputs.next_multiple_of(PACK);
        if self.weights > MOST_WEIGHTS {
            return Err(BadNetwork::TooLarge(format!(
                "{} million weights",
                MOST_WEIGHTS / 1_000_000
            )));
        }
        Ok(Filters::new(
            width,
            inputs,
            outputs,
            &self.tokens.numbers(width * width * inputs * outputs)?,
        ))
    }

    fn filters_up_to(&mut self, widest: usize, inputs: usize) -> Result<Filters> {
        let [height, width, stated_inputs, outputs, dilations @ ..] = self.named::<6>()?;
        require_fit(stated_inputs == inputs)?;
        if height != width || width % 2 == 0 || width > widest || dilations != [1, 1] {
            return unsupported("a network with convolutions of an unusual shape");
        }
        self.weights(width, inputs, outputs, MOST_CHANNELS)
    }

    pub fn stem(&mut self, inputs: usize) -> Result<Filters> {
        self.filters_up_to(WIDEST_STEM, inputs)
    }

    pub fn filters(&mut self, inputs: usize) -> Result<Filters> {
        self.filters_up_to(3, inputs)
    }

    pub fn matrix(&mut self, inputs: usize) -> Result<Filters> {
        let [stated_inputs, outputs] = self.named()?;
        require_fit(stated_inputs == inputs)?;
        self.weights(1, inputs, outputs, MOST_OUTPUTS)
    }

    pub fn matrix_of(&mut self, inputs: usize, outputs: usize) -> Result<Filters> {
        let matrix = self.matrix(inputs)?;
        require_fit(matrix.outputs == outputs).map(|()| matrix)
    }

    pub fn biased(&mut self, inputs: usize) -> Result<Dense> {
        let matrix = self.matrix(inputs)?;
        require_fit(self.named()? == [matrix.outputs])?;
        let bias = self.tokens.numbers(matrix.outputs)?;
        Ok(Dense::new(matrix, &bias))
    }

    /// A layer with a bias, and the function after it.
    pub fn hidden(&mut self, inputs: usize) -> Result<Dense> {
        Ok(self.biased(inputs)?.followed_by(self.function()?))
    }

    /// The name and the channels with which every norm begins, and its epsilon.
    pub fn epsilon(&mut self, channels: usize) -> Result<f32> {
        require_fit(self.named()? == [channels])?;
        self.tokens.number()
    }

    /// The same for an RMS norm.
    pub fn rms_epsilon(&mut self, channels: usize) -> Result<f32> {
        let epsilon = self.epsilon(channels)?;
        require(epsilon > 0.0, "a norm's epsilon is not above zero").map(|()| epsilon)
    }

    /// A batch normalisation and the function after it.
    pub fn activation(&mut self, channels: usize) -> Result<Activation> {
        let (epsilon, [has_scale, has_shift]) = (self.epsilon(channels)?, self.tokens.counts()?);
        let (mean, variance) = (self.tokens.numbers(channels)?, self.tokens.numbers(channels)?);
        let mut optional = |is_there: usize, default: f32| {
            if is_there == 0 { Ok(vec![default; channels]) } else { self.tokens.numbers(channels) }
        };
        let (mut scale, mut shift) = (optional(has_scale, 1.0)?, optional(has_shift, 0.0)?);
        for i in 0..channels {
            require(variance[i] + epsilon > 0.0, "a variance is not above zero")?;
            scale[i] /= (variance[i] + epsilon).sqrt();
            shift[i] -= mean[i] * scale[i];
        }
        Ok(Activation::new(&scale, &shift, self.function()?))
    }

    pub fn function(&mut self) -> Result<Function> {
        self.named::<0>()?;
        if self.version < 11 {
            return Ok(Function::Relu);
        }
        match self.tokens.word()? {
            "ACTIVATION_IDENTITY" => Ok(Function::Identity),
            "ACTIVATION_RELU" => Ok(Function::Relu),
            "ACTIVATION_MISH" => Ok(Function::Mish),
            "ACTIVATION_SILU" => Ok(Function::Silu),
            other if other.starts_with("ACTIVATION_") => {
                unsupported(format!("a network with {other}"))
            }
            _ => Err(BadNetwork::damaged("an activation has no kind")),
        }
    }
}
