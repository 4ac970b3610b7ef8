//! The voyage as it happens: revisions that are issued, and cargo that is rolled to a later port.

use super::{Cause, Fault, Lot, LotIndex, Plan, PortIndex};

impl Plan {
    /// Moves its revision on: from none to A, from A to B, from Z to AA, and from 9 to 10.
    pub fn issue(&mut self) {
        self.revision = Some(self.next_revision());
    }

    pub fn next_revision(&self) -> String {
        next_revision(self.revision.as_deref().unwrap_or_default().trim())
    }

    /// The ports that a lot's shut-out units could still be loaded at.
    pub fn later_load_ports(&self, lot: &Lot) -> impl Iterator<Item = PortIndex> + use<> {
        let legs = self.legs(lot);
        (legs.first.0.max(self.sailed.map_or(0, |port| port.0 + 1))..legs.last.0).map(PortIndex)
    }

    /// Books so many of a lot's units again, from a later port. A second roll replaces the first.
    pub fn roll(&mut self, lot: LotIndex, units: u32, port: PortIndex) -> Result<(), Fault> {
        let own = &self.lots[lot];
        if !self.later_load_ports(own).any(|later| later == port) {
            return Err(Cause::NotALaterPort(self.ports[port].id.clone()).at(format_args!("lot {}", own.id)));
        }
        let load = Some(self.ports[port].id.clone());
        let rolled = Lot { id: own.rolled_id(), count: Some(units), loaded: None, load, ..own.clone() };
        match self.lot_index(&rolled.id) {
            Some(index) if self.is_record(&self.lots[index]) => {
                return Err(Cause::PortSailed.at(format_args!("lot {}, load", rolled.id)));
            }
            Some(index) => self.set_lot(index, rolled),
            None => drop(self.add_lot(rolled)),
        }
        Ok(())
    }
}

impl Lot {
    /// Of the lot that its shut-out units are rolled to.
    pub fn rolled_id(&self) -> String {
        format!("{}-R", self.id)
    }
}

fn next_revision(old: &str) -> String {
    let stem = old.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if let Ok(number) = old[stem.len()..].parse::<u32>() {
        return format!("{stem}{:0width$}", u64::from(number) + 1, width = old.len() - stem.len());
    }
    let letters = old.rsplit([' ', '.', '-']).next().unwrap_or_default();
    if letters.len() > 2 || !letters.bytes().all(|letter| letter.is_ascii_alphabetic()) {
        return format!("{old} B");
    }
    let (stem, kept) = (&old[..old.len() - letters.len()], letters.trim_end_matches(['Z', 'z']));
    let carried = "A".repeat(letters.len() - kept.len());
    match kept.as_bytes() {
        [] => format!("{stem}A{carried}"),
        [.., last] => format!("{stem}{}{}{carried}", &kept[..kept.len() - 1], char::from(last + 1)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_revision_moves_on() {
        let next = ["", "A", "Z", "AZ", "Rev. c", "09", "Draft"].map(super::next_revision);
        assert_eq!(next, ["A", "B", "AA", "BA", "Rev. d", "10", "Draft B"]);
    }
}
