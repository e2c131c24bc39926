//! One search from start to stop, on as many threads as its task or its watcher gives it.

use rand::SeedableRng;

use super::evaluator::Evaluator;
use super::report::Watcher;
use super::run::Run;
use super::simulation::Leaves;
use super::supervisor::{Supervisor, Watch};
use crate::host::Helper;
use crate::playout::Rng;

/// Simulates until a limit is reached. Whenever the tree is full the threads pause, and its least
/// visited nodes are recycled.
pub fn simulate<const N: usize, E: Evaluator<N>>(
    run: &Run<N, E::Edges>,
    evaluator: &mut E,
    rng: &mut Rng,
    watcher: &mut dyn Watcher,
) {
    let (task, mut supervisor, mut fewest_visits) = (run.root.task, Watch::new(run, watcher), 2);
    let mut others = Vec::new();
    loop {
        let helpers = supervisor.settle_threads().saturating_sub(1);
        others.resize_with(helpers, || (evaluator.fork(), Rng::from_rng(rng)));
        (task.tuning.host.run_with_helpers)(
            &mut || evaluator.evaluate(&mut Leaves::new(run, Some(&mut supervisor)), rng),
            &mut others.iter_mut().take_while(|_| !run.is_late()).map(|(other, rng)| -> Helper {
                Box::new(|| other.evaluate(&mut Leaves::new(run, None), rng))
            }),
        );
        if run.is_over() {
            return;
        }
        if run.resume() {
            run.recycle(&mut fewest_visits, &mut || supervisor.is_interrupted());
        }
    }
}
