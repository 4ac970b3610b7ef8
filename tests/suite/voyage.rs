//! The voyage as it happens: revisions, departures, and what changed.

use std::sync::LazyLock;

use deckplan::check::{Inspection, check};
use deckplan::fill::{StowOptions, Stowage, enquire, mend, replan, stow_all};
use deckplan::geometry::Pose;
use deckplan::import::bookings::Choices;
use deckplan::model::{Lot, Plan, PortIndex};
use deckplan::progress::{Cancelled, Progress};
use deckplan::summary::{Comparison, lot_totals, unplaced_text};
use egui::{Key, Modifiers};

use crate::support::driver::Driver;
use crate::support::*;

type Stow = fn(&Inspection, &StowOptions, &Progress) -> Result<Stowage, Cancelled>;

fn run(stow: Stow, plan: &Plan) -> Plan {
    stow(&Inspection::new(plan.clone()), &StowOptions::default(), &Progress::default()).unwrap().plan
}

pub static STOWED: LazyLock<Plan> = LazyLock::new(|| run(stow_all, &sample_voyage()));

fn import(plan: &mut Plan, list: &[u8]) {
    let proposal = propose(plan, list, &Choices::default()).unwrap();
    assert_eq!(proposal.faults, []);
    proposal.apply(plan, &[]);
}

/// Booked, placed, shut out and left, counted from the plan's own fields, and checked against the totals.
#[track_caller]
fn account(plan: &Plan) -> [usize; 4] {
    let booked = plan.lots.iter().map(|lot| lot.count.unwrap() as usize).sum();
    let totals = lot_totals(plan);
    let (shut_out, left) =
        (totals.iter().map(|total| total.shut_out()).sum(), totals.iter().map(|total| total.left()).sum());
    assert_eq!(booked, plan.unit_count() + shut_out + left);
    [booked, plan.unit_count(), shut_out, left]
}

/// The share of the units of lots that are the same in both plans which have the same id and place.
fn share_kept(old: &Plan, new: &Plan) -> f64 {
    let others: Vec<_> = old.units().filter(|own| old.lots[own.unit.lot] == new.lots[own.unit.lot]).collect();
    others.iter().filter(|own| new.unit(own.unit.id) == Some(**own)).count() as f64 / others.len() as f64
}

#[test]
fn one_voyage_from_the_first_list_to_the_last_port() {
    assert_eq!(account(&sample_voyage()), [3_736, 0, 0, 3_736]);
    let mut plan = STOWED.clone();
    assert_eq!(account(&plan), [3_736, 3_736, 0, 0]);

    let moved_on = format!(
        "Booking,POD\n{},USSSI",
        plan.lots.iter().find(|lot| lot.discharge.as_deref() == Some("CAHAL")).unwrap().id
    );
    for list in [fixture_bytes("revised.csv"), moved_on.into_bytes()] {
        let before = plan.clone();
        import(&mut plan, &list);
        plan = run(mend, &plan);
        assert_eq!((account(&plan)[3], findings(&plan)), (0, vec![]));
        assert!(share_kept(&before, &plan) >= 0.95, "{}", share_kept(&before, &plan));
    }

    let (booked, first) = (account(&plan)[0], plan.lots[LotIndex(0)].clone());
    import(&mut plan, format!("Booking,Booked,Loaded,Shut out\n{},540,511,29", first.id).as_bytes());
    plan.sailed = Some(PortIndex(0));
    plan = run(mend, &plan);
    assert_eq!(account(&plan), [booked, booked - 29, 29, 0]);

    // The office's list, sent again, puts nothing back aboard.
    let sailed = plan.clone();
    import(&mut plan, format!("Booking,Qty\n{},540", first.id).as_bytes());
    assert_eq!(run(stow_all, &plan), sailed);

    plan.roll(LotIndex(0), 29, PortIndex(1)).unwrap();
    assert_eq!(account(&plan), [booked + 29, booked - 29, 29, 29]);
    plan = run(replan, &plan);
    assert_eq!((account(&plan), findings(&plan)), ([booked + 29, booked, 29, 0], vec![]));
    assert_eq!(unplaced_text(&plan), None, "what was rolled is aboard after all");
    assert!(
        sailed
            .units()
            .filter(|own| sailed.is_record(&sailed.lots[own.unit.lot]))
            .all(|own| plan.unit(own.unit.id) == Some(own))
    );

    for port in plan.ports.keys().skip(1) {
        plan.sailed = Some(port);
        assert_eq!(account(&plan), [booked + 29, booked, 29, 0]);
    }
    assert_eq!(run(replan, &plan), plan);
}

fn small_voyage() -> Plan {
    let mut plan = barge(&[(5.0, 0.0, 0.0), (9.8, 0.0, 0.0), (14.6, 0.0, 0.0)]);
    plan.ports = std::sync::Arc::new(deckplan::model::Port::list("A B C").into());
    *lot_mut(&mut plan, 0) = Lot { count: Some(3), load: Some("A".into()), discharge: Some("C".into()), ..car() };
    plan
}

#[test]
fn the_surplus_comes_off_the_open_end_and_new_units_join_their_block() {
    let mut plan = small_voyage();
    lot_mut(&mut plan, 0).count = Some(2);
    let ids = |plan: &Plan| plan.units().map(|own| own.unit.id.0).collect::<Vec<_>>();
    assert_eq!(ids(&run(mend, &plan)), [1, 2]);
    lot_mut(&mut plan, 0).count = Some(9);
    let mended = Inspection::new(run(mend, &plan));
    assert_eq!(deckplan::summary::blocks(mended.deck(DeckIndex(0)), |_| true)[0].units.len(), 9);
}

#[test]
fn cargo_that_has_sailed_is_never_overbooked_and_lots_with_no_count_survive_a_replan() {
    let mut plan = small_voyage();
    lot_mut(&mut plan, 0).count = Some(1);
    assert!(!check(&plan).is_clear());
    plan.sailed = Some(PortIndex(0));
    assert!(check(&plan).is_clear() && run(mend, &plan) == plan);
    assert_eq!(run(replan, &barge(&[(5.0, 0.0, 0.0), (30.0, 5.0, 40.0)])).unit_count(), 2);
}

#[test]
fn a_mend_says_which_units_lost_their_places_and_offers_to_replan() {
    let mut plan = small_voyage();
    deck_mut(&mut plan).limits.clear_height = Some(2.0);
    lot_mut(&mut plan, 0).height = Some(2.5);
    let mut window = Driver::on(plan);
    window.key(Modifiers::COMMAND, Key::R).expect("3 had a place, and had to leave it");
    window.press("Replan…").expect("Take this plan");
}

#[test]
fn units_that_have_sailed_are_taken_off_only_after_a_question() {
    let mut window = Driver::on(Plan { sailed: Some(PortIndex(0)), ..small_voyage() });
    window.key(Modifiers::COMMAND, Key::A).key(Modifiers::NONE, Key::Delete).press("Cancel");
    assert_eq!(window.plan().unit_count(), 3);
    window.key(Modifiers::NONE, Key::Delete).press("Take them off");
    assert_eq!(window.plan().unit_count(), 0);
}

#[test]
fn plans_are_compared_by_cargo_and_places_and_not_by_ids() {
    let (old, mut new) = (small_voyage(), small_voyage());
    let units: Vec<_> = new.units().collect();
    new.remove(&units.iter().map(|own| own.unit.id).collect());
    new.add_copies(units.iter().copied());
    assert!(!Comparison::new(&old, &new).differs());
    let moved = new.units().next().unwrap().at(Pose::new(40.0, 0.0, 0.0));
    new.relocate([moved]);
    lot_mut(&mut new, 0).count = Some(4);
    assert_eq!(Comparison::new(&old, &new).lots[0].describe(), "count 3 to 4; 1 moved; deck 1: 3 laid anew");
}

#[test]
fn an_enquiry_is_answered_as_stowed_and_replanned() {
    let mut plan = small_voyage();
    let scattered: Vec<_> =
        plan.units().zip([15.0, 30.0, 45.0]).map(|(own, x)| own.at(Pose::new(x, 0.0, 45.0))).collect();
    plan.relocate(scattered);
    let lot = Lot { id: "more".into(), count: Some(200), ..plan.lots[LotIndex(0)].clone() };
    let [stowed, replanned] =
        [false, true].map(|may| enquire(&Inspection::new(plan.clone()), &lot, may, &Progress::default()).unwrap());
    assert!(90 < stowed.fits && stowed.fits < replanned.fits, "{} {}", stowed.fits, replanned.fits);
    assert_eq!((replanned.stowage.plan.placed()[LotIndex(0)], findings(&replanned.stowage.plan)), (3, vec![]));
}

#[test]
fn a_departure_an_enquiry_and_a_comparison_in_the_window() {
    let mut window = Driver::on(small_voyage());
    window.key(Modifiers::COMMAND, Key::S).choose_own_file("plan.ron");
    window.command("loaded figures").fill_in("Loaded of car", "5").expect("2 more than booked").enter();
    assert_eq!(window.plan().sailed, None);
    window.fill_in("Loaded of car", "2").press("Roll car").press("Roll to B").press("Sailed");
    assert_eq!((account(window.plan()), window.plan().sailed), ([4, 2, 1, 1], Some(PortIndex(0))));
    window.press("Mend the stow").key(Modifiers::COMMAND, Key::U).fill_in("Units", "12").enter();
    window.press("Book them: As she is stowed");
    assert_eq!(account(window.plan()), [16, 15, 1, 0]);
    window.command("compare with the last").expect("3 lots changed. Units: 1 off, 13 on, 0 moved.").escape();
    window.command("issue the next").escape();
    assert_eq!(window.plan().revision, None);
    window.command("issue the next").press("Export…").choose_own_file("issued.pdf");
    assert_eq!(window.plan().revision.as_deref(), Some("A"));
}
