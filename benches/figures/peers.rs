//! Overlap, boundary and obstacle for a whole ship, with areas and index building, beside two other libraries.

use std::collections::BTreeMap;

use deckplan::check::{Figures, Inspection, check};
use deckplan::format;
use deckplan::geometry::{Gaps, Point, Region, Segment};
use deckplan::model::{Clearances, Deck, Plan, Unit};
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::shape::Cuboid;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::generate::{Pattern, full_ship};
use crate::{in_turns, least_ms};

/// The area for a unit's id and another's, an obstacle's name, or "edge".
type Areas = BTreeMap<(u64, String), f64>;

/// The peers have no tolerance of depth, so they take this area for one, and the ships hold nothing near it.
const LEAST_AREA: f64 = 1e-4;

fn ours(inspection: &Inspection) -> Areas {
    let verdict = deckplan::check::Verdict::new(inspection, Some(&[]));
    let entry = |finding: &deckplan::check::Finding| {
        let Figures::Ground { area, .. } = finding.figures else { unreachable!("only three rules are on") };
        let other = finding.units.get(1).map(ToString::to_string).or(finding.with.clone()).unwrap_or("edge".into());
        ((finding.units[0].0, other), area)
    };
    verdict.open().map(entry).collect()
}

fn outline(plan: &Plan, unit: &Unit) -> Vec<Point> {
    let (lot, frame) = (&plan.lots[unit.lot], unit.pose.frame());
    match &lot.footprint {
        Some(ring) => ring.points().iter().map(|&p| frame.to_deck(p)).collect(),
        None => lot.shape().at(frame).corners().into(),
    }
}

fn deck_edges(deck: &Deck) -> Vec<Segment> {
    [&deck.outline].into_iter().chain(&deck.holes).flat_map(|ring| Segment::around(ring.points())).collect()
}

/// The peers get the same cut-down deck to clip against as deckplan does.
fn off_deck(plating: &Region, unit: Region) -> f64 {
    unit.difference(&plating.simplified_beyond(unit.bounds().grown(0.001))).area()
}

fn record(areas: &mut Areas, unit: &Unit, other: impl ToString, area: f64) {
    if area > LEAST_AREA {
        areas.insert((unit.id.0, other.to_string()), area);
    }
}

/// One BVH over units, obstacles and deck edges; its separating axes to clear pairs; its convex clip for areas.
fn parry(plan: &Plan, strategy: BvhBuildStrategy) -> Areas {
    let (mut areas, mut workspace, mut clipped) = (Areas::new(), BvhWorkspace::default(), Vec::new());
    let vector = |p: Point| Vector::new(p.x as f32, p.y as f32);
    let cuboids: Vec<_> =
        plan.lots.iter().map(|lot| Cuboid::new(vector(Point::new(lot.length, lot.width) / 2.0))).collect();
    for (deck, units) in plan.ship.decks.iter().zip(&plan.stow) {
        let (edges, plating) = (deck_edges(deck), deck.plating());
        let poses: Vec<_> =
            units.iter().map(|unit| Pose::new(vector(unit.pose.at), (unit.pose.heading as f32).to_radians())).collect();
        let others = deck
            .obstacles
            .iter()
            .map(|obstacle| obstacle.outline.bounds())
            .chain(edges.iter().map(|edge| edge.bounds()));
        let boxes = units.iter().zip(&poses).map(|(unit, pose)| cuboids[unit.lot.0].aabb(pose));
        let boxes: Vec<_> =
            boxes.chain(others.map(|bounds| Aabb::new(vector(bounds.min), vector(bounds.max)))).collect();
        let mut at_edge = vec![false; units.len()];
        Bvh::from_leaves(strategy, &boxes).traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
            let (a, b) = (a.min(b) as usize, a.max(b) as usize);
            let Some(unit) = units.get(a) else { return };
            let mut shared = |other: Vec<Point>| {
                let own = outline(plan, unit);
                if own.len() > 4 || other.len() > 4 {
                    return Region::within(&own).intersection(&Region::within(&other)).area();
                }
                let [own, other] =
                    [own, other].map(|ring| ring.iter().map(|&p| vector(p - unit.pose.at)).collect::<Vec<_>>());
                clipped.clear();
                parry2d::transformation::convex_polygons_intersection_points(&own, &other, &mut clipped);
                f64::from(
                    (0..clipped.len())
                        .map(|i| clipped[i].perp_dot(clipped[(i + 1) % clipped.len()]))
                        .sum::<f32>()
                        .abs()
                        / 2.0,
                )
            };
            if let Some(other) = units.get(b) {
                if parry2d::query::details::intersection_test_cuboid_cuboid(
                    &poses[a].inv_mul(&poses[b]),
                    &cuboids[unit.lot.0],
                    &cuboids[other.lot.0],
                ) {
                    record(&mut areas, unit, other.id, shared(outline(plan, other)));
                }
            } else if let Some(obstacle) = deck.obstacles.get(b - units.len()) {
                record(&mut areas, unit, &obstacle.id, shared(obstacle.outline.points().into()));
            } else {
                let edge = unit.pose.frame().segment_to_local(edges[b - units.len() - deck.obstacles.len()]);
                at_edge[a] |= edge.meets(deckplan::geometry::Bounds::centred(
                    Point::ZERO,
                    Point::new(plan.lots[unit.lot].length, plan.lots[unit.lot].width),
                ));
            }
        });
        let rings: Vec<Vec<_>> = [&deck.outline]
            .into_iter()
            .chain(&deck.holes)
            .map(|ring| ring.points().iter().map(|&p| vector(p)).collect())
            .collect();
        for (unit, is_at_edge) in units.iter().zip(at_edge) {
            let is_in = |ring: &Vec<Vector>| parry2d::utils::point_in_poly2d(vector(unit.pose.at), ring);
            if is_at_edge || !is_in(&rings[0]) || rings[1..].iter().any(is_in) {
                record(&mut areas, unit, "edge", off_deck(&plating, Region::within(&outline(plan, unit))));
            }
        }
    }
    areas
}

/// R-trees over units and obstacles and over deck edges; geo's exact predicate to clear pairs; Clipper for areas.
fn rstar(plan: &Plan) -> Areas {
    use geo::Intersects;
    let mut areas = Areas::new();
    let envelope =
        |bounds: deckplan::geometry::Bounds| AABB::from_corners(bounds.min.to_array(), bounds.max.to_array());
    let tree = |boxes: Vec<AABB<[f64; 2]>>| {
        RTree::bulk_load(
            boxes
                .into_iter()
                .enumerate()
                .map(|(index, own)| GeomWithData::new(Rectangle::from_aabb(own), index))
                .collect(),
        )
    };
    let polygon = |ring: &[Point]| geo::Polygon::new(ring.iter().map(|p| (p.x, p.y)).collect(), Vec::new());
    for (deck, units) in plan.ship.decks.iter().zip(&plan.stow) {
        let (edges, plating) = (deck_edges(deck), deck.plating());
        let rings: Vec<_> = units
            .iter()
            .map(|unit| outline(plan, unit))
            .chain(deck.obstacles.iter().map(|own| own.outline.points().into()))
            .collect();
        let boxes: Vec<_> =
            rings.iter().map(|ring| envelope(deckplan::geometry::Bounds::of(ring.iter().copied()))).collect();
        let (solids, edge_tree) =
            (tree(boxes.clone()), tree(edges.iter().map(|edge| envelope(edge.bounds())).collect()));
        for (a, b) in solids.intersection_candidates_with_other_tree(&solids).map(|(a, b)| (a.data, b.data)) {
            if a < b && a < units.len() && polygon(&rings[a]).intersects(&polygon(&rings[b])) {
                let other =
                    units.get(b).map_or_else(|| deck.obstacles[b - units.len()].id.clone(), |unit| unit.id.to_string());
                record(
                    &mut areas,
                    &units[a],
                    other,
                    Region::within(&rings[a]).intersection(&Region::within(&rings[b])).area(),
                );
            }
        }
        for (index, unit) in units.iter().enumerate() {
            let (at, own) = (unit.pose.at, &rings[index]);
            let mut near = edge_tree.locate_in_envelope_intersecting(boxes[index]);
            let above = || edge_tree.locate_in_envelope_intersecting(AABB::from_corners([at.x, at.y], [at.x, 1e9]));
            if near.any(|edge| Segment::around(own).any(|side| side.crosses(edges[edge.data])))
                || above().filter(|edge| edges[edge.data].y_at(at.x).is_some_and(|y| y > at.y)).count() % 2 == 0
            {
                record(&mut areas, unit, "edge", off_deck(&plating, Region::within(own)));
            }
        }
    }
    areas
}

fn assert_agree(name: &str, ours: &Areas, theirs: &Areas) {
    assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>(), "{name} finds other things");
    assert!(ours.values().zip(theirs.values()).all(|(a, b)| (a - b).abs() < 1e-3), "{name} finds other areas");
}

pub fn run() {
    println!(
        "| Ship | Findings | parry2d, ms | geo-clipper + rstar, ms | deckplan, ms | Ratio | On two threads, ms | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for pattern in [Pattern::Rows, Pattern::Diagonal, Pattern::Mixed] {
        let none = Gaps { front: 0.0, rear: 0.0, left: 0.0, right: 0.0 };
        let clearances = Clearances { cargo: none, structure: none, overhead: 0.0 };
        let mut plan = Plan { clearances, ..full_ship(&mut fastrand::Rng::with_seed(1), pattern, 11_000) };
        let (all, by_depth) = (rstar(&plan), ours(&Inspection::new(plan.clone())));
        let marginal = all
            .iter()
            .chain(&by_depth)
            .filter(|(_, area)| **area < 0.02)
            .map(|((id, _), _)| deckplan::model::UnitId(*id));
        plan.remove(&marginal.collect());

        let expected = ours(&Inspection::new(plan.clone()));
        assert_agree("parry2d", &expected, &parry(&plan, BvhBuildStrategy::Binned));
        assert_agree("rstar", &expected, &rstar(&plan));
        let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let on_pool = |pool: usize| pools[pool].install(|| least_ms(5, || Inspection::new(plan.clone())));
        // The peers run on the same thread, since two cores of one machine can differ by more than the libraries do.
        let with_bvh = |strategy| pools[0].install(|| least_ms(5, || parry(&plan, strategy)));
        let [binned, ploc, by_rstar, one, two] = in_turns(
            30,
            [
                &|| with_bvh(BvhBuildStrategy::Binned),
                &|| with_bvh(BvhBuildStrategy::Ploc),
                &|| pools[0].install(|| least_ms(5, || rstar(&plan))),
                &|| on_pool(0),
                &|| on_pool(1),
            ],
        );
        let by_parry = binned.min(ploc);
        let peer = by_parry.min(by_rstar);
        println!(
            "| {pattern:?} | {} | {by_parry:.2} | {by_rstar:.2} | {one:.2} | {:.1}× | {two:.2} | {:.1}× |",
            expected.len(),
            peer / one,
            peer / two
        );
    }
}

/// The file as any program would read it with ron, at its quickest: borrowing its strings, and checking nothing.
#[derive(serde::Deserialize)]
#[serde(rename = "Plan")]
#[expect(dead_code, reason = "only parsed")]
struct Parsed<'a> {
    version: u32,
    ship: ParsedShip,
    #[serde(borrow)]
    stow: Vec<ParsedUnit<'a>>,
}

#[derive(serde::Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct ParsedShip {
    decks: Vec<ParsedArea>,
}

#[derive(serde::Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct ParsedArea {
    id: String,
    outline: Vec<(f64, f64)>,
    #[serde(default)]
    holes: Vec<Vec<(f64, f64)>>,
    #[serde(default)]
    obstacles: Vec<ParsedArea>,
}

#[derive(serde::Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct ParsedUnit<'a> {
    id: u64,
    lot: &'a str,
    deck: &'a str,
    x: f64,
    y: f64,
    heading: f64,
}

pub fn parse_ms(text: &str) -> f64 {
    least_ms(3, || ron::from_str::<Parsed>(text).unwrap())
}

/// Every rule on, against the time that ron needs just to parse the plan.
pub fn whole_process() {
    let (plan, folder) =
        (full_ship(&mut fastrand::Rng::with_seed(1), Pattern::Rows, 11_000), tempfile::tempdir().unwrap());
    let (text, path) = (format::plan_text(&plan), folder.path().join("plan.ron"));
    std::fs::write(&path, &text).unwrap();
    let run = || {
        let output =
            std::process::Command::new(env!("CARGO_BIN_EXE_deckplan")).arg("check").arg(&path).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
    };
    let parse = || parse_ms(&text);
    let [parse, process, rules] = in_turns(30, [&parse, &|| least_ms(3, run), &|| least_ms(3, || check(&plan))]);
    println!("| 11,000 units, {} findings | ms | Against ron |\n|---|--:|--:|", check(&plan).findings.len());
    for (name, ms) in [
        ("ron parses the file", parse),
        ("Every rule is checked", rules),
        ("`deckplan check`, the whole process", process),
    ] {
        println!("| {name} | {ms:.2} | {:.2}× |", ms / parse);
    }
}
