//! Asking the network about a position, and what its answer means.

use super::Network;
use super::forward::Pass;
use super::input::Input;
use super::kernel::Backend;
use crate::board::{Move, Point, Size, Symmetry};

/// The ownership of a point that is surely the mover's.
pub const OWNED: i8 = 127;

/// The network's view, for the player to move. It holds for every komi.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Every legal move with its policy logit. A pass is last.
    pub moves: Vec<(Move, f32)>,
    /// For each point in reading order, from `-OWNED` to `OWNED`.
    pub ownership: Vec<i8>,
    /// The mover's expected area less the opponent's.
    pub margin: f32,
    /// What a point of lead adds to the logit of a win.
    sharpness: f32,
    /// That logit with no lead. It is not zero where the outcomes are skewed.
    lean: f32,
}

impl Evaluation {
    /// The chance to win for a mover who receives `komi`.
    pub fn win_rate(&self, komi: f32) -> f32 {
        1.0 / (1.0 + (-(self.margin + komi) * self.sharpness - self.lean).exp())
    }

    /// The standard deviation of the margin, which is that of a logistic distribution.
    pub fn deviation(&self) -> f32 {
        (1.81 / self.sharpness).min(self.ownership.len() as f32)
    }
}

/// The komi that the network's margin is to be held against. By area, results nearly always come
/// two points apart, so on 9×9 a komi of 5.5 or 6.5 is worth 6.
pub fn smooth_komi(komi: f32, size: Size) -> f32 {
    let above_draw = komi - (size.area() % 2) as f32;
    komi + ((above_draw - 0.5).rem_euclid(2.0) - 1.0).abs() - 0.5
}

/// Runs a network on one thread, for one board size.
pub struct Runner<'a> {
    pub(super) pass: Pass<'a>,
    pub(super) backend: Backend,
}

impl<'a> Runner<'a> {
    pub fn new(network: &'a Network, size: Size) -> Self {
        Self { pass: Pass::new(&network.0, size), backend: Backend::best() }
    }

    /// Shows the network the board as seen through `view`.
    pub fn evaluate<const N: usize>(&mut self, input: &Input<N>, view: Symmetry) -> Evaluation {
        let (size, side) = (input.size, input.size.side());
        let index = |point: Point| {
            let seen = view.apply(point, size);
            (side - 1 - seen.row()) * side + seen.column()
        };
        self.pass.planes.fill(0);
        for (number, plane) in input.planes.iter().enumerate() {
            plane.points().for_each(|point| self.pass.planes[index(point)] |= 1 << number);
        }
        self.backend.run(&mut self.pass);

        let Pass { policy, ownership, overall, .. } = &self.pass;
        let mut moves = Vec::with_capacity(input.legal.count() + 1);
        moves.extend(input.legal.points().map(|point| (point.into(), policy[index(point)])));
        moves.push((Move::Pass, overall[0]));
        let mut owners = Vec::with_capacity(size.area());
        owners.extend(size.points().map(|at| (ownership[index(at)] * f32::from(OWNED)) as i8));
        let (side, area) = (side as f32, size.area() as f32);
        Evaluation {
            moves,
            ownership: owners,
            margin: (ownership.iter().sum::<f32>() + overall[1] * side).clamp(-area, area),
            sharpness: overall[2].clamp(-4.0, 4.0).exp() * 3.0 / side,
            lean: overall[3],
        }
    }

    /// The mean over all eight views, which is a little more exact than any one.
    pub fn evaluate_all_ways<const N: usize>(&mut self, input: &Input<N>) -> Evaluation {
        let all: Vec<Evaluation> = Symmetry::all().map(|view| self.evaluate(input, view)).collect();
        let mean = |of: &dyn Fn(&Evaluation) -> f32| all.iter().map(of).sum::<f32>() / 8.0;
        let moves = all[0].moves.iter().enumerate();
        let points = 0..input.size.area();
        Evaluation {
            moves: moves.map(|(i, &(mv, _))| (mv, mean(&|it| it.moves[i].1))).collect(),
            ownership: points.map(|i| mean(&|it| it.ownership[i].into()) as i8).collect(),
            margin: mean(&|it| it.margin),
            sharpness: mean(&|it| it.sharpness),
            lean: mean(&|it| it.lean),
        }
    }
}
