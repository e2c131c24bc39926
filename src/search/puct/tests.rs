use super::*;
use crate::board::{SMALL, Size};
use crate::network::service::Service;
use crate::network::{Backend, Network};
use crate::rules::Game;
use crate::rules::diagram::mv;
use crate::search::Search;
use crate::search::edges::{Edges, Selection};
use crate::search::tests::{search, task};

fn network() -> &'static Network {
    Network::built_in(Size::NINE)
}

fn opening() -> Game {
    let mut game = Game::default();
    game.play(Color::Black, mv("C4")).unwrap();
    game
}

/// That of a game for Black in which only the win counts.
fn worth(utility: f32) -> Value {
    Value::new(utility, &Estimate { win_rate: utility, margin: 20.0 * utility, deviation: 0.0 })
}

/// A node worth a half, whose moves have the locations 0, 1 and so on.
fn node(priors: &[f32]) -> PuctEdges {
    let mut edges = PuctEdges::default();
    edges.open((worth(0.5), 1.0), None, None);
    let moves =
        (0..).zip(priors).map(|(location, &prior)| Proposal { location, logit: 0.0, prior });
    edges.list_all(&moves.collect::<Vec<_>>());
    edges
}

fn select(edges: &mut PuctEdges) -> Edge {
    let Selection::Move(edge) = edges.select(&Params::default()) else { panic!("it has no moves") };
    edge
}

fn visit(edges: &mut PuctEdges, values: &[f32]) -> f32 {
    let location = select(edges).location;
    edges.end_visit(location, (worth(values[usize::from(location)]), 1.0), None);
    edges.revalue(0.0, &Params::default()).utility
}

fn visits(edges: &PuctEdges) -> Vec<u32> {
    edges.allowed().map(|edge| edge.visits).collect()
}

/// A network's moves for White in the opening, and each one's share of its policy by location.
fn moves_by(network: &Network) -> (Unlisted, impl Fn(u16) -> f32) {
    let state = GameState::<SMALL>::of(&opening(), Color::White);
    let evaluation = Service::default()
        .worker(network, Size::NINE, Backend::fastest())
        .evaluate(&state, Symmetry::IDENTITY);
    let weights = std::array::from_fn(|steps| Prediction::logit(steps as u8).exp());
    let prediction = Arc::new(Prediction::new(&evaluation, &state, 0.0));
    let policy = evaluation.policy();
    let share =
        move |location| policy.iter().find(|(mv, _)| *mv == to_move::<SMALL>(location)).unwrap().1;
    (Unlisted::new(prediction, &weights, (None, 0), |_| true), share)
}

#[test]
fn equal_moves_are_visited_in_proportion_to_their_priors() {
    let mut edges = node(&[0.6, 0.3, 0.1]);
    (0..1000).for_each(|_| _ = visit(&mut edges, &[0.5; 3]));
    let near = visits(&edges).into_iter().zip([600, 300, 100]).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(near, "{:?}", visits(&edges));
}

#[test]
fn a_better_move_overcomes_a_low_prior_and_gives_the_node_its_value() {
    let mut edges = node(&[0.9, 0.1]);
    let value = (0..500).map(|_| visit(&mut edges, &[0.4, 0.7])).last().unwrap();
    assert_eq!(edges.ranking(&Params::default())[0].location, 1);
    assert!((0.67..0.7).contains(&value), "{value}");
}

#[test]
fn after_a_first_move_that_fails_the_next_is_tried_sooner_if_it_is_valued_as_predicted() {
    let visits_before_the_second = |fpu_from_prediction| {
        let (mut edges, params) =
            (node(&[0.6, 0.02]), &Params { fpu_from_prediction, ..Params::default() });
        let mut visit_the_first = |_: &_| {
            let is_first =
                matches!(edges.select(params), Selection::Move(Edge { location: 0, .. }));
            edges.end_visit(u16::from(!is_first), (worth(0.25), 1.0), None);
            edges.revalue(0.0, params);
            is_first
        };
        (0..1000).take_while(&mut visit_the_first).count()
    };
    let [by_mean, by_prediction] = [0.0, 1.0].map(visits_before_the_second);
    assert!(by_prediction < 10 && by_mean > 100, "{by_prediction} and {by_mean}");
}

#[test]
fn a_visit_in_flight_turns_others_away_and_changes_no_value() {
    let mut edges = node(&[0.55, 0.45]);
    let value = (0..20).map(|_| visit(&mut edges, &[0.6; 2])).last().unwrap();
    let before = visits(&edges);
    let in_flight = [select(&mut edges).location, select(&mut edges).location];
    assert_ne!(in_flight[0], in_flight[1]);
    assert!(visits(&edges) == before && edges.allowed().all(|edge| edge.value == 0.6));
    assert!((edges.revalue(0.0, &Params::default()).utility - value).abs() < 1e-6);
    in_flight.into_iter().for_each(|location| edges.cancel(Some(location)));
    assert_eq!(select(&mut edges).location, in_flight[0]);
}

#[test]
fn one_descent_at_a_time_evaluates_a_new_node() {
    let (mut edges, params) = (PuctEdges::default(), &Params::default());
    assert!(matches!(edges.select(params), Selection::Leaf { is_revisit: false }));
    assert!(matches!(edges.select(params), Selection::Collision));
    edges.cancel(None);
    assert!(matches!(edges.select(params), Selection::Leaf { is_revisit: false }));
}

#[test]
fn a_node_made_again_keeps_what_its_move_had_learned() {
    let mut edges = PuctEdges::default();
    let mut parent = node(&[1.0]);
    (0..99).for_each(|_| _ = visit(&mut parent, &[0.2]));
    edges.inherit(&parent, 0);
    edges.open((worth(0.3), 1.0), None, None);
    assert!((edges.revalue(0.0, &Params::default()).utility - 0.795).abs() < 1e-4);
}

#[test]
fn moves_are_listed_as_they_are_needed_with_the_networks_priors() {
    let (mut edges, (moves, share)) = (PuctEdges::default(), moves_by(network()));
    edges.open((worth(0.5), 1.0), None, Some(moves));
    (0..30).for_each(|_| _ = visit(&mut edges, &[0.5; 90]));

    let listed: Vec<_> = edges.allowed().collect();
    assert!((3..20).contains(&listed.len()) && listed.is_sorted_by(|a, b| a.prior >= b.prior));
    for edge in listed {
        let exact = share(edge.location);
        assert!((edge.prior / exact - 1.0).abs() < 0.06, "{} for {exact}", edge.prior);
    }
}

#[test]
fn what_the_cache_holds_changes_no_result() {
    let game = opening();
    let task = Task { network: Some(network()), keep_tree: false, ..task(&game, 100) };
    let mut used = Search::default();
    used.run(&Task { limits: crate::search::Limits::playouts(2000), ..task }, &mut ());
    assert_eq!(used.run(&task, &mut ()).candidates, search(&task).candidates);
}

#[test]
fn a_second_opinion_is_asked_once_and_replaces_the_priors() {
    let (mut edges, params) = (PuctEdges::default(), &Params::default());
    edges.second_opinion = SecondOpinion::Wanted;
    edges.open((worth(0.5), 1.0), None, Some(moves_by(network()).0));
    let after = params.second_opinion_after;
    (0..after as u32).for_each(|_| _ = visit(&mut edges, &[0.5; 90]));
    assert!(matches!(edges.select(params), Selection::Leaf { is_revisit: true }));
    edges.cancel(None);
    assert!(matches!(edges.select(params), Selection::Leaf { is_revisit: true }));
    // Another thread goes on meanwhile.
    let in_flight = select(&mut edges).location;

    let (moves, share) = moves_by(Network::built_in(Size::MAX));
    edges.reconsider(worth(1.0), moves, params);
    let gain = 0.5 * params.second_opinion_weight / (1.0 + after + params.second_opinion_weight);
    assert!((edges.revalue(0.0, params).utility - 0.5 - gain).abs() < 1e-4);
    edges.end_visit(in_flight, (worth(0.5), 1.0), None);
    assert_eq!(visits(&edges).iter().sum::<u32>(), after as u32 + 1);

    (0..500).for_each(|_| _ = visit(&mut edges, &[0.5; 90]));
    let locations: std::collections::HashSet<_> =
        edges.allowed().map(|edge| edge.location).collect();
    assert_eq!(locations.len(), edges.allowed().count());
    assert!(edges.allowed().all(|edge| (edge.prior / share(edge.location) - 1.0).abs() < 0.06));
}

#[test]
fn only_the_built_in_small_network_is_second_guessed() {
    let game = opening();
    let candidates = |network, playouts, second_opinion_weight| {
        let params = Params { second_opinion_weight, ..Params::default() };
        let tuning = &crate::search::Tuning { params, ..Default::default() };
        search(&Task { network: Some(network), tuning, ..task(&game, playouts) }).candidates
    };
    let large = Network::built_in(Size::MAX);
    assert_ne!(candidates(network(), 600, 0.0), candidates(network(), 600, 20.0));
    assert_eq!(candidates(large, 400, 0.0), candidates(large, 400, 20.0));
    assert_eq!(candidates(network(), 50, 0.0), candidates(network(), 50, 20.0));
}

#[test]
fn a_nodes_win_rate_and_margin_weigh_its_moves_as_its_utility_does() {
    let mut edges = node(&[0.9, 0.1]);
    (0..100).for_each(|_| _ = visit(&mut edges, &[0.4, 0.7]));
    let (value, _) = edges.value();
    let plain_mean = edges.allowed().map(|it| it.value * it.visits as f32).sum::<f32>() / 100.0;
    assert!(value.utility > plain_mean + 0.01, "{value:?} and {plain_mean}");
    assert!((value.estimate().win_rate - value.utility).abs() < 1e-5);
    assert!((value.estimate().margin - 20.0 * value.utility).abs() < 1e-4);
}

#[test]
fn the_move_that_is_chosen_has_the_best_reported_bound_of_the_well_visited() {
    let (mut game, mut search, mut overruled) = (opening(), Search::default(), 0);
    for _ in 0..30 {
        let report = search.run(&Task { network: Some(network()), ..task(&game, 100) }, &mut ());
        let chosen = &report.candidates[0];
        let most = report.candidates.iter().map(|it| it.visits).max().unwrap();
        for other in report.candidates.iter().filter(|it| it.visits > most / 5) {
            assert!(other.lower_bound <= chosen.lower_bound, "{other:?} beats {chosen:?}");
            assert!(other.utility_lower_bound <= chosen.utility_lower_bound);
        }
        assert!(report.candidates.iter().all(|it| (0.0..=it.win_rate).contains(&it.lower_bound)));
        overruled += usize::from(chosen.visits < most);
        game.play(game.to_move(), chosen.mv).unwrap();
    }
    assert!(overruled > 0, "the visits alone chose every move");
}

#[test]
fn the_reported_win_rate_is_the_utility_where_the_score_has_no_share() {
    let params = Params { network_score_share: 0.0, bias_correction: 0.0, ..Params::default() };
    let (game, tuning) = (opening(), &crate::search::Tuning { params, ..Default::default() });
    for it in search(&Task { network: Some(network()), tuning, ..task(&game, 300) }).candidates {
        assert!((it.win_rate - it.utility).abs() < 1e-4, "{it:?}");
        assert!((it.lower_bound - it.utility_lower_bound.max(0.0)).abs() < 1e-4, "{it:?}");
    }
}

#[test]
fn a_move_whose_evaluations_are_sure_needs_fewer_visits_and_counts_for_more() {
    let (mut edges, params) = (node(&[0.5, 0.5]), Params::default());
    for _ in 0..100 {
        let location = select(&mut edges).location;
        let (value, weight) = [(0.5, 1.0), (0.52, 4.0)][usize::from(location)];
        edges.end_visit(location, (worth(value), weight), None);
        edges.revalue(0.0, &params);
    }
    assert!(visits(&edges)[1] < visits(&edges)[0], "{:?}", visits(&edges));
    assert_eq!(edges.ranking(&params)[0].location, 1);
    assert!(edges.value().0.utility > 0.51);
}
