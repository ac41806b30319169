//! Answering from laws: seeking one where computing cannot reach, and using those in hand.
//!
//! [`LawSearch`] guesses domains around the positions asked, and puts what it finds in the
//! [`LawCache`]. [`LawMethod`] and [`LawTable`] answer from the cache. Only a proved law gives an
//! answer, and a checked one a conjecture. A value costs about the digits of its position.
//! [`BoardStudy`] seeks a law of the play from just one position.

mod boards;
mod cache;
pub(crate) mod domains;
mod known;
mod oracle;
mod search;
mod tables;
mod trial;
mod values;

use grundy_laws::Finding;

pub(crate) use self::boards::BoardStudy;
pub(crate) use self::cache::{DomainSearch, LawCache, law_allowance};
pub(crate) use self::known::LawMethod;
pub(crate) use self::oracle::RulesOracle;
pub(crate) use self::search::{LawSearch, Wanted};
pub(crate) use self::tables::LawTable;
use super::Context;
use crate::Law;
use crate::types::law::text::{caveats, extent};

/// Says once of each law that an answer rests on it.
fn disclose<'a>(findings: impl IntoIterator<Item = &'a Finding>, context: &mut Context) {
    for finding in findings {
        if let Some(proof) = finding.proof() {
            context.explain(|| {
                format!("method: a law, proved by {}: {}", proof.method(), finding.law.text())
            });
            continue;
        }
        let (extent, text) = (extent(&finding.checked, &finding.domain), finding.law.text());
        context.warn(format!(
            "the answer rests on a law that is checked for {extent}, and not proved: {text}"
        ));
        caveats(finding).into_iter().for_each(|caveat| context.warn(caveat));
    }
}

fn findings(laws: &[Law]) -> impl Iterator<Item = &Finding> {
    laws.iter().map(|law| &*law.finding)
}
