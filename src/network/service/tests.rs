use super::*;
use crate::board::{Color, SMALL, Symmetry};
use crate::host::Host;
use crate::rules::diagram::mv;
use crate::rules::{Game, Rules};

fn opening(size: Size) -> GameState<SMALL> {
    let mut game = Game::new(size, 6.5, Rules::SIMPLE);
    game.play(Color::Black, mv("C4")).unwrap();
    GameState::of(&game, Color::White)
}

fn predictor(service: &Service, size: Size) -> Predictor<'static> {
    service.predictor(
        Network::built_in(size),
        size,
        Backend::fastest(),
        1 << 20,
        Optimism::default(),
    )
}

fn predict(predictor: &mut Predictor, state: &GameState<SMALL>, by: Opinion) -> Arc<Prediction> {
    let mut answers = Vec::new();
    predictor.predict([(state, by)].into_iter(), &mut || false, &mut answers);
    answers.remove(0).unwrap()
}

#[test]
fn the_cache_tells_positions_movers_and_last_moves_apart() {
    let (service, state) = (Service::default(), opening(Size::NINE));
    let ask = |state| predict(&mut predictor(&service, Size::NINE), &state, Opinion::First);
    let first = ask(state);
    let is_known = |state| Arc::ptr_eq(&first, &ask(state));
    assert!(is_known(state));
    assert!(!is_known(GameState { to_move: Color::Black, ..state }));
    assert!(!is_known(GameState { history: [None; 5], ..state }));
    assert!(!is_known(GameState { position: state.earlier[0], ..state }));
}

#[test]
fn the_same_stones_on_another_size_are_another_position() {
    let service = Service::default();
    let moves = [7, 8].map(|side| {
        let size = Size::new(side).unwrap();
        predict(&mut predictor(&service, size), &opening(size), Opinion::First).moves().count()
    });
    assert_eq!(moves, [49, 64]);
}

#[test]
fn a_second_opinion_is_given_on_nine_alone_and_is_cached_apart() {
    for (size, differs) in [(Size::NINE, true), (Size::new(7).unwrap(), false)] {
        let (mut predictor, state) = (predictor(&Service::default(), size), opening(size));
        let [first, second, again] = [Opinion::First, Opinion::Second, Opinion::Second]
            .map(|opinion| predict(&mut predictor, &state, opinion));
        assert!(Arc::ptr_eq(&second, &again));
        assert_eq!(first.outcome != second.outcome, differs);
    }
}

#[test]
fn a_root_that_the_cache_has_is_evaluated_again_only_on_request() {
    let (mut predictor, state) = (predictor(&Service::default(), Size::NINE), opening(Size::NINE));
    let known = predict(&mut predictor, &state, Opinion::First);
    let outcomes = [false, true].map(|needs_evaluation| {
        let (opinion, host) = (Opinion::First, &Host::BARE);
        let look =
            RootLook { opinion, affords_all_views: &|_| false, needs_evaluation, threads: 1, host };
        predictor.predict_root(&state, &look).1.map(|evaluation| evaluation.outcome)
    });
    assert_eq!(outcomes, [None, Some(known.outcome)]);
}

#[test]
fn a_leaf_that_becomes_the_root_has_the_roots_priors_with_no_second_evaluation() {
    let (network, state) = (&crate::network::tests::tiny(3), &opening(Size::NINE));
    let (service, optimism) = (Service::default(), Optimism { root: 0.2, below: 1.0 });
    let mut predictor =
        service.predictor(network, Size::NINE, Backend::fastest(), 1 << 20, optimism);
    let leaf = predict(&mut predictor, state, Opinion::First);
    let mut as_root = |needs_evaluation| {
        let (opinion, host) = (Opinion::First, &Host::BARE);
        let look =
            RootLook { opinion, affords_all_views: &|_| false, needs_evaluation, threads: 1, host };
        predictor.predict_root(state, &look).0.moves().collect::<Vec<_>>()
    };
    let cached = as_root(false);
    assert_eq!(service.usage().0, 1);
    assert_eq!(cached, as_root(true));
    assert_ne!(cached, leaf.moves().collect::<Vec<_>>());
}

#[test]
fn an_executor_is_kept_for_the_next_worker_of_its_network_and_size() {
    let (service, backend) = (Service::default(), Backend::fastest());
    let worker = |size| service.worker(Network::built_in(Size::NINE), size, backend);
    worker(Size::NINE).evaluate(&opening(Size::NINE), Symmetry::IDENTITY);
    assert!(worker(Size::NINE).products().0 > 0);
    assert_eq!(worker(Size::new(7).unwrap()).products().0, 0);
}
