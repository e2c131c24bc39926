//! A fully connected layer.

pub struct Dense {
    /// By input, then output.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Dense {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// The order of the sums is fixed, so every processor gets the same bits.
    #[inline(always)]
    pub fn apply(&self, input: &[f32], output: &mut Vec<f32>) {
        output.clone_from(&self.bias);
        for (weights, input) in self.weights.chunks_exact(self.bias.len()).zip(input) {
            for (sum, weight) in output.iter_mut().zip(weights) {
                *sum += weight * input;
            }
        }
    }

    pub fn of(&self, input: &[f32]) -> Vec<f32> {
        let mut output = Vec::new();
        self.apply(input, &mut output);
        output
    }
}
