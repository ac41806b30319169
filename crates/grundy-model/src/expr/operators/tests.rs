//! Every row against itself. grundy-laws runs the emitted code of each.

use grundy_core::Rng;
use itertools::iproduct;

use super::*;

const EDGES: [i64; 6] = [i64::MIN, -(1 << 40), 1 << 31, 600_851_475_143, i64::MAX - 1, i64::MAX];

/// A few ints, with bounds that hold them.
fn draw(random: &mut Rng) -> (Vec<i64>, Bounds) {
    let low = random.i64(-9..70);
    let mut ints: Vec<i64> = (low..=low + random.i64(0..5)).collect();
    if random.u8(..4) == 0 {
        ints.extend(random.choice(EDGES));
    }
    let bounds = Bounds::around(ints.iter().map(|&int| int.into()));
    (ints, bounds)
}

/// Gives whether there was a value to check.
fn fits(operator: &Operator, small: Option<i64>, big: Option<BigInt>, bounds: &Bounds) -> bool {
    let name = operator.name;
    assert!(small.is_none_or(|small| big == Some(small.into())), "{name}: {small:?}, {big:?}");
    // Bounds stop growing at 256 bits.
    let Some(value) = big.filter(|value| value.bits() < 256) else { return false };
    assert!(bounds.holds(&value), "{name}: {value} is outside {bounds:?}");
    assert!(operator.result != Type::Truth || bounds.is_within(&Bounds::new(0, 1)), "{name}");
    small.is_some()
}

#[test]
fn operators_on_one_int_agree_at_both_sizes_and_keep_to_their_bounds() {
    let random = &mut Rng::with_seed(1);
    for &op in Unary::ALL {
        assert_eq!(op.operator().operands.len(), 1);
        let mut checked = 0;
        for (ints, bounds) in (0..200).map(|_| draw(random)) {
            let bounds = bounds.unary(op);
            for a in ints {
                let (small, big) = (i64::unary(op, &a), BigInt::unary(op, &a.into()));
                checked += u32::from(fits(op.operator(), small, big, &bounds));
            }
        }
        assert!(checked > 200, "{op:?}");
    }
}

#[test]
fn operators_on_two_ints_agree_at_both_sizes_and_keep_to_their_bounds() {
    let random = &mut Rng::with_seed(2);
    for &op in Binary::ALL {
        assert_eq!(op.operator().operands.len(), 2);
        let mut checked = 0;
        for ((left, a), (right, b)) in (0..400).map(|_| (draw(random), draw(random))) {
            let bounds = a.binary(op, &b);
            for (a, b) in iproduct!(left, right) {
                let (small, big) =
                    (i64::binary(op, &a, &b), BigInt::binary(op, &a.into(), &b.into()));
                assert!(!op.operator().commutes || small == i64::binary(op, &b, &a), "{op:?}");
                checked += u32::from(fits(op.operator(), small, big, &bounds));
            }
        }
        assert!(checked > 200, "{op:?}");
    }
}

#[test]
fn the_nim_product_meets_its_definition() {
    let product = |a: i64, b: i64| i64::binary(Binary::NimProduct, &a, &b).unwrap();
    for (a, b) in iproduct!(0..20, 0..20) {
        let options: Vec<i64> = iproduct!(0..a, 0..b)
            .map(|(x, y)| product(x, b) ^ product(a, y) ^ product(x, y))
            .collect();
        assert_eq!(Gather::Mex.of(&options), Some(product(a, b)), "{a}, {b}");
    }
}

#[test]
fn reductions_agree_at_both_sizes_and_keep_to_their_bounds() {
    let random = &mut Rng::with_seed(3);
    for &op in Gather::ALL {
        assert_eq!(op.of::<i64>(&[]), Some(0));
        let mut checked = 0;
        for (ints, bounds) in (0..400).map(|_| draw(random)) {
            let bounds = bounds.gathered(op, &Bounds::new(0, ints.len()));
            let big = op.of(&ints.iter().map(|&int| BigInt::from(int)).collect::<Vec<_>>());
            checked += u32::from(fits(op.operator(), op.of(&ints), big, &bounds));
        }
        assert!(checked > 200, "{op:?}");
    }
}

#[test]
fn steps_agree_at_both_sizes_and_keep_to_their_bounds() {
    let rows =
        [vec![], vec![-1, 0, 0, 2, 2, 4], vec![3, 3, -1, 2], vec![57, 48, 48, 57], vec![9, 1]];
    for &step in Step::ALL {
        let mut checked = 0;
        for mut small in rows.clone() {
            let mut big: Vec<BigInt> = small.iter().map(|&int| int.into()).collect();
            let bounds = Bounds::around(big.clone()).stepped(step, &Bounds::new(0, small.len()));
            let is_defined = step.apply(&mut small).is_some();
            assert_eq!(step.apply(&mut big).is_some(), is_defined, "{step:?}");
            for (&small, big) in small.iter().zip(big).filter(|_| is_defined) {
                checked += u32::from(fits(step.operator(), Some(small), Some(big), &bounds));
            }
        }
        assert!(checked > 3, "{step:?}");
    }
}

#[test]
fn the_stack_leaves_what_striking_out_pairs_does() {
    let random = &mut Rng::with_seed(4);
    for length in (0..14).cycle().take(300) {
        let mut members: Vec<i64> = (0..length).map(|_| random.i64(0..3)).collect();
        let mut left = members.clone();
        while let Some(place) = left.windows(2).rposition(|pair| pair[0] == pair[1]) {
            left.drain(place..place + 2);
        }
        Step::Unpaired.apply(&mut members).unwrap();
        assert_eq!(members, left);
    }
}

#[test]
fn degrees_and_longest_paths_agree_with_all_the_distances() {
    let random = &mut Rng::with_seed(5);
    for count in (1..12).cycle().take(100) {
        let parents: Vec<i64> = (0..count as i64).map(|v| random.i64(v.min(1) - 1..v)).collect();
        let mut far = vec![vec![99; count]; count];
        for (u, v) in iproduct!(0..count, 0..count) {
            if u == v || parents[u] == v as i64 || parents[v] == u as i64 {
                far[u][v] = i64::from(u != v);
            }
        }
        for (via, u, v) in iproduct!(0..count, 0..count, 0..count) {
            far[u][v] = far[u][v].min(far[u][via] + far[via][v]);
        }
        let [degrees, paths] = [Step::Degrees, Step::LongestPaths].map(|step| {
            let mut members = parents.clone();
            step.apply(&mut members).map(|()| members).unwrap()
        });
        for top in 0..count {
            assert_eq!(degrees[top], far[top].iter().filter(|&&far| far == 1).count() as i64);
            let below = (0..count).filter(|&v| far[0][v] == far[0][top] + far[top][v]);
            let through = iproduct!(below.clone(), below)
                .filter(|&(u, v)| far[u][v] == far[u][top] + far[top][v]);
            assert_eq!(Some(paths[top]), through.map(|(u, v)| far[u][v]).max());
        }
    }
}

#[test]
fn an_operator_that_can_outgrow_its_operands_has_checked_code() {
    let (widest, count) = (Bounds::unsigned(127), Bounds::unsigned(40));
    let unary = Unary::ALL.iter().map(|&op| (op.operator(), widest.unary(op)));
    // Such a shift is emitted as a product.
    let binary = Binary::ALL.iter().filter(|&&op| op != Binary::Shl);
    let binary = binary.map(|&op| (op.operator(), widest.binary(op, &widest)));
    let gathers = Gather::ALL.iter().map(|&op| (op.operator(), widest.gathered(op, &count)));
    let steps = Step::ALL.iter().map(|&op| (op.operator(), widest.stepped(op, &count)));
    for (operator, bounds) in unary.chain(binary).chain(gathers).chain(steps) {
        assert!(bounds.fits(128) || operator.checked.is_some(), "{}", operator.name);
    }
}

#[test]
fn inversions_are_the_pairs_with_the_greater_first() {
    let random = &mut Rng::with_seed(5);
    for length in (0..20).cycle().take(200) {
        let members: Vec<i64> = (0..length).map(|_| random.i64(-2..4)).collect();
        let pairs =
            iproduct!(0..length, 0..length).filter(|&(i, j)| i < j && members[i] > members[j]);
        assert_eq!(Gather::Inversions.of(&members), Some(pairs.count() as i64));
    }
}
