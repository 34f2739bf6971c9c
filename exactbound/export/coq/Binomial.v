(** The binomial distribution, and the two limits that invert its tail. *)

From Coq Require Import Reals Lra Lia.
Open Scope R_scope.

(** * Definitions *)

(** Pascal's triangle. *)
Fixpoint choose (m k : nat) : nat :=
  match m, k with
  | _, O => 1
  | O, S _ => 0
  | S m, S k => choose m k + choose m (S k)
  end.

(** The chance of k errors in m examples, each wrong with probability p. *)
Definition pmf (k m : nat) (p : R) : R := INR (choose m k) * p ^ k * (1 - p) ^ (m - k).

(** The chance of k errors or fewer: pmf 0 + ... + pmf k. This is the tutorial's Definition 3.1. *)
Definition cdf (k m : nat) (p : R) : R := sum_f_R0 (fun j => pmf j m p) k.

(** The least upper bound of 0 and of the p in [0, 1] that have a property. *)
Definition supremum (property : R -> Prop) : R.
Proof.
  refine (proj1_sig (completeness (fun p => p = 0 \/ 0 <= p <= 1 /\ property p) _ _)).
  - abstract (exists 1; intros p [H | [H _]]; lra).
  - abstract (exists 0; now left).
Defined.

(** The largest true error at which k errors or fewer have a chance of at least d (Definition 3.2). *)
Definition upper (k m : nat) (d : R) : R := supremum (fun p => d <= cdf k m p).

(** The least true error at which k errors or more have a chance of at least d: the same, for the successes. *)
Definition lower (k m : nat) (d : R) : R := 1 - upper (m - k) m d.

(** * Terms and tails *)

Lemma choose_0 m : choose m 0 = 1%nat.
Proof. now destruct m. Qed.

Lemma choose_beyond m : forall k, (m < k)%nat -> choose m k = 0%nat.
Proof. induction m; intros [| k] H; simpl; rewrite ?IHm; lia. Qed.

Lemma choose_pos m : forall k, (k <= m)%nat -> (0 < choose m k)%nat.
Proof. induction m; intros [| k] H; simpl; try lia. specialize (IHm k). lia. Qed.

Lemma choose_next m : forall k, (choose m (S k) * S k = choose m k * (m - k))%nat.
Proof.
  induction m; intros [| k]; try (simpl; lia).
  - specialize (IHm 0%nat). simpl choose. rewrite choose_0 in *. lia.
  - pose (IHm k). pose (IHm (S k)). simpl choose. simpl Nat.sub.
    destruct (le_lt_dec m k); [rewrite (choose_beyond m (S k)), (choose_beyond m (S (S k))) by lia |]; nia.
Qed.

Lemma pmf_nonneg k m p : 0 <= p <= 1 -> 0 <= pmf k m p.
Proof. intro. repeat apply Rmult_le_pos; try apply pow_le; try apply pos_INR; lra. Qed.

Lemma pmf_pos k m p : (k <= m)%nat -> 0 < p < 1 -> 0 < pmf k m p.
Proof. intros. repeat apply Rmult_lt_0_compat; try apply pow_lt; try lra. now apply lt_0_INR, choose_pos. Qed.

Lemma pmf_beyond k m p : (m < k)%nat -> pmf k m p = 0.
Proof. intro. unfold pmf. rewrite choose_beyond by easy. simpl. ring. Qed.

Lemma pmf_0 m p : pmf 0 m p = (1 - p) ^ m.
Proof. unfold pmf. rewrite choose_0, Nat.sub_0_r. simpl. ring. Qed.

Lemma pmf_step k m p : pmf (S k) (S m) p = p * pmf k m p + (1 - p) * pmf (S k) m p.
Proof.
  unfold pmf. simpl choose. simpl Nat.sub. rewrite plus_INR. destruct (le_lt_dec m k).
  - rewrite (choose_beyond m (S k)) by lia. simpl. ring.
  - replace (m - k)%nat with (S (m - S k)) by lia. simpl. ring.
Qed.

Lemma pmf_next k m p : (k < m)%nat -> pmf (S k) m p * INR (S k) * (1 - p) = pmf k m p * (INR m - INR k) * p.
Proof.
  intro. unfold pmf. rewrite <- minus_INR by lia.
  transitivity (INR (choose m (S k) * S k) * p ^ S k * (1 - p) ^ S (m - S k)).
  - rewrite mult_INR. simpl pow. ring.
  - rewrite choose_next, mult_INR. replace (S (m - S k)) with (m - k)%nat by lia. simpl pow. ring.
Qed.

Lemma pmf_mirror p m : forall k j, (k + j = m)%nat -> pmf j m (1 - p) = pmf k m p.
Proof.
  induction m; intros [| k] [| j] H; try lia.
  - now rewrite !pmf_0.
  - rewrite pmf_step, (IHm 0%nat j), (pmf_beyond (S j)), !pmf_0 by lia. simpl. ring.
  - rewrite pmf_step, <- (IHm k 0%nat), (pmf_beyond (S k)), !pmf_0 by lia. simpl. ring.
  - rewrite !pmf_step, (IHm (S k) j), (IHm k (S j)) by lia. ring.
Qed.

Lemma cdf_0 m p : cdf 0 m p = (1 - p) ^ m.
Proof. apply pmf_0. Qed.

Lemma cdf_next k m p : cdf (S k) m p = cdf k m p + pmf (S k) m p.
Proof. reflexivity. Qed.

Lemma cdf_step k m p : cdf (S k) (S m) p = p * cdf k m p + (1 - p) * cdf (S k) m p.
Proof.
  induction k; rewrite cdf_next, pmf_step.
  - rewrite cdf_next, !cdf_0, pmf_0. simpl. ring.
  - rewrite IHk, !cdf_next. ring.
Qed.

Lemma cdf_all p m : forall k, (m <= k)%nat -> cdf k m p = 1.
Proof.
  induction m; intros k H.
  - induction k; [apply cdf_0 |]. rewrite cdf_next, IHk, pmf_beyond by lia. ring.
  - destruct k; [lia |]. rewrite cdf_step, !IHm by lia. ring.
Qed.

Lemma cdf_rises j k m p : 0 <= p <= 1 -> (j <= k)%nat -> cdf j m p <= cdf k m p.
Proof. induction 2 as [| k]; [lra |]. rewrite cdf_next. pose (pmf_nonneg (S k) m p H). lra. Qed.

Lemma cdf_at_most_1 k m p : 0 <= p <= 1 -> cdf k m p <= 1.
Proof. intro. rewrite <- (cdf_all p m (k + m)) by lia. apply cdf_rises; [easy | lia]. Qed.

(** k errors or fewer is the opposite of m - k - 1 successes or fewer. *)
Lemma cdf_mirror p m : forall j k, (S (k + j) = m)%nat -> cdf k m p + cdf j m (1 - p) = 1.
Proof.
  induction j; intros k H.
  - change (cdf 0 m (1 - p)) with (pmf 0 m (1 - p)).
    rewrite (pmf_mirror p m (S k)), <- cdf_next by lia. apply cdf_all. lia.
  - pose proof (IHj (S k) ltac:(lia)) as E. rewrite cdf_next in *. rewrite (pmf_mirror p m (S k)) by lia. lra.
Qed.

Lemma cdf_falls p q : 0 <= p -> p < q -> q <= 1 -> forall m k, (k < m)%nat -> cdf k m q < cdf k m p.
Proof.
  intros H0 H H1. induction m; intros [| k] Hk; try lia.
  - rewrite !cdf_0. simpl. pose (pow_incr (1 - q) (1 - p) m). pose (pow_lt (1 - p) m). nra.
  - rewrite !cdf_step. pose proof (IHm k ltac:(lia)).
    assert (cdf (S k) m q <= cdf (S k) m p).
    { destruct (le_lt_dec m (S k)); [rewrite !cdf_all by easy; lra | now left; apply IHm]. }
    pose proof (cdf_rises k (S k) m p ltac:(lra) ltac:(lia)). nra.
Qed.

(** * The limits *)

Lemma supremum_at_least (property : R -> Prop) p : p = 0 \/ 0 <= p <= 1 /\ property p -> p <= supremum property.
Proof. unfold supremum. destruct completeness as [s [H ?]]. apply H. Qed.

Lemma supremum_at_most (property : R -> Prop) v :
  0 <= v -> (forall p, 0 <= p <= 1 -> property p -> p <= v) -> supremum property <= v.
Proof. intros. unfold supremum. destruct completeness as [s [? least]]. apply least. intros p [-> | []]; auto. Qed.

Lemma upper_range k m d : 0 <= upper k m d <= 1.
Proof. split; [apply supremum_at_least; now left | apply supremum_at_most; intros; lra]. Qed.

Lemma upper_at_least k m d p : 0 <= p <= 1 -> d <= cdf k m p -> p <= upper k m d.
Proof. intros. apply supremum_at_least. now right. Qed.

Lemma upper_at_most k m d p : (k < m)%nat -> 0 <= p -> cdf k m p <= d -> upper k m d <= p.
Proof.
  intros Hk Hp Hd. apply supremum_at_most; [easy |]. intros q Hq H. apply Rnot_lt_le. intro Hlt.
  pose proof (cdf_falls p q Hp Hlt (proj2 Hq) m k Hk). lra.
Qed.

Lemma upper_rises j k m d : (j <= k)%nat -> upper j m d <= upper k m d.
Proof.
  intro H. apply supremum_at_most; [apply upper_range |]. intros p Hp Hd.
  apply upper_at_least; [easy |]. pose proof (cdf_rises j k m p Hp H). lra.
Qed.
