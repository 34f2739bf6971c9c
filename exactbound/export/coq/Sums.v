(** A binomial tail from the ratios of its terms, which needs no factorial and only the terms near the count. *)

From Coq Require Import Reals Lra Lia.
From Exactbound Require Import Binomial.
Open Scope R_scope.

(** The tail over its last term. *)
Definition relative (k m : nat) (p : R) : R := cdf k m p / pmf k m p.

(** Term k over term k + 1, where the odds are (1 - p) / p. *)
Definition ratio (k m odds : R) : R := (k + 1) * odds / (m - k).

(** Horner's rule: from x in place of the relative tail at j, to what that gives at j + n. *)
Fixpoint climb (x j m odds : R) (n : nat) : R :=
  match n with
  | O => x
  | S n => 1 + climb x j m odds n * ratio (j + INR n) m odds
  end.

Section Sums.
  Variables (m : nat) (p : R).
  Hypothesis inside : 0 < p < 1.
  Let odds := (1 - p) / p.

  Lemma ratio_of_terms k : (k < m)%nat -> ratio (INR k) (INR m) odds = pmf k m p / pmf (S k) m p.
  Proof.
    intro H. pose proof (pmf_next k m p H) as E. pose proof (pmf_pos (S k) m p H inside). apply lt_INR in H.
    rewrite S_INR in E. unfold ratio, odds. field_simplify_eq; lra.
  Qed.

  Lemma ratio_pos k : (k < m)%nat -> 0 < ratio (INR k) (INR m) odds.
  Proof. intro. rewrite ratio_of_terms by easy. apply Rdiv_lt_0_compat; apply pmf_pos; easy || lia. Qed.

  Lemma relative_0 : relative 0 m p = 1.
  Proof. pose proof (pmf_pos 0 m p ltac:(lia) inside). unfold relative, cdf. simpl. field. lra. Qed.

  Lemma relative_next k : (k < m)%nat -> relative (S k) m p = 1 + relative k m p * ratio (INR k) (INR m) odds.
  Proof.
    intro H. pose proof (pmf_pos k m p ltac:(lia) inside). pose proof (pmf_pos (S k) m p H inside).
    rewrite ratio_of_terms by easy. unfold relative. rewrite cdf_next. field. lra.
  Qed.

  Lemma relative_at_least_1 k : (k <= m)%nat -> 1 <= relative k m p.
  Proof.
    induction k; intro H; [rewrite relative_0; lra |].
    rewrite relative_next by easy. pose proof (ratio_pos k H). specialize (IHk ltac:(lia)). nra.
  Qed.

  (** Up to the mode the terms rise, so none of the k + 1 is above the last. *)
  Lemma relative_at_most k : (k <= m)%nat -> INR k <= (INR m + 1) * p -> relative k m p <= INR k + 1.
  Proof.
    induction k; intros H rising; [rewrite relative_0; simpl; lra |].
    rewrite S_INR in *. rewrite relative_next by easy. specialize (IHk ltac:(lia) ltac:(lra)).
    pose proof (ratio_pos k H). pose proof (pos_INR k). apply lt_INR in H.
    enough (ratio (INR k) (INR m) odds <= 1) by nra.
    apply Rmult_le_reg_r with ((INR m - INR k) * p); [nra |]. unfold ratio, odds. field_simplify; lra.
  Qed.

  Lemma climb_above j n : (j + n <= m)%nat -> INR j <= (INR m + 1) * p ->
    relative (j + n) m p <= climb (INR j + 1) (INR j) (INR m) odds n.
  Proof.
    intros H rising. induction n; [rewrite Nat.add_0_r in *; now apply relative_at_most |].
    rewrite Nat.add_succ_r in *. rewrite relative_next by easy. simpl. rewrite <- plus_INR.
    pose proof (ratio_pos (j + n) H). specialize (IHn ltac:(lia)). nra.
  Qed.

  Lemma climb_below j n : (j + n <= m)%nat -> climb 1 (INR j) (INR m) odds n <= relative (j + n) m p.
  Proof.
    intro H. induction n; [now apply relative_at_least_1 |].
    rewrite Nat.add_succ_r in *. rewrite relative_next by easy. simpl. rewrite <- plus_INR.
    pose proof (ratio_pos (j + n) H). specialize (IHn ltac:(lia)). nra.
  Qed.
End Sums.

(** The two tails add up to 1. So their quotient, in which the factorials cancel, decides how either compares with d. *)
Lemma tail_from_odds k j m p d a b : 0 < p < 1 -> 0 <= d -> S (k + j) = m ->
  relative k m p <= a -> b <= relative j m (1 - p) ->
  a * ratio (INR k) (INR m) ((1 - p) / p) * (1 - d) <= d * b -> cdf k m p <= d.
Proof.
  intros Hp Hd Hm Ha Hb H. destruct (Rle_lt_dec 1 d); [pose proof (cdf_at_most_1 k m p); lra |].
  pose proof (pmf_pos k m p ltac:(lia) Hp). pose proof (pmf_pos (S k) m p ltac:(lia) Hp).
  pose proof (ratio_pos m p Hp k ltac:(lia)).
  assert (E : relative k m p * ratio (INR k) (INR m) ((1 - p) / p) * (1 - d) <= d * relative j m (1 - p)).
  { eapply Rle_trans; [| eapply Rle_trans; [exact H | nra]]. do 2 (apply Rmult_le_compat_r; [lra |]); easy. }
  rewrite ratio_of_terms in E by (easy || lia). unfold relative in E. rewrite (pmf_mirror p m (S k) j) in E by lia.
  pose proof (cdf_mirror p m j k Hm). enough (cdf k m p * (1 - d) <= d * cdf j m (1 - p)) by nra.
  apply Rmult_le_reg_r with (/ pmf (S k) m p); [now apply Rinv_0_lt_compat |].
  eapply Rle_trans; [| eapply Rle_trans; [exact E |]]; right; field; lra.
Qed.
