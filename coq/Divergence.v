(** The KL divergence: its place in a binomial term, and the log sum inequality. *)

From Coq Require Import Reals List Lra Lia.
From Exactbound Require Import Binomial Definitions Sampling.
Open Scope R_scope.

Lemma ln_ratio x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv; auto using Rinv_0_lt_compat. Qed.

(** * Binomial terms *)

Lemma rate_range k m : (0 < m)%nat -> (k <= m)%nat -> 0 <= INR k / INR m <= 1.
Proof.
  intros ?%lt_0_INR ?%le_INR. pose (pos_INR k). assert (INR k / INR m * INR m = INR k) by (field; lra). nra.
Qed.

Lemma pmf_at_most_1 k m p : 0 <= p <= 1 -> pmf k m p <= 1.
Proof.
  intro H. eapply Rle_trans; [| apply (cdf_at_most_1 k m p H)]. destruct k; [now right |].
  pose proof (cdf_rises 0 k m p H ltac:(lia)). pose proof (pmf_nonneg 0 m p H).
  rewrite cdf_next. change (cdf 0 m p) with (pmf 0 m p) in *. lra.
Qed.

(** A count that can occur is at a finite divergence from the true error. *)
Lemma possible_count k m p :
  (0 < m)%nat -> (k <= m)%nat -> pmf k m p <> 0 -> (p = 0 -> INR k / INR m = 0) /\ (p = 1 -> INR k / INR m = 1).
Proof.
  unfold pmf. intros Hm%lt_0_INR Hk H. split; intros ->.
  - destruct k; [simpl; lra |]. contradict H. simpl. ring.
  - destruct (m - k)%nat eqn:?; [replace k with m by lia; field; lra |]. contradict H. simpl. ring.
Qed.

Lemma power_tilt k m q p :
  0 < m -> m * q = INR k -> 0 <= p -> (p = 0 -> q = 0) -> exp (m * (q * ln (q / p))) * p ^ k = q ^ k.
Proof.
  intros Hm Hq Hp Hzero. rewrite <- Rmult_assoc, Hq. destruct (Nat.eq_0_gt_0_cases k) as [-> | Hk%lt_0_INR].
  - simpl. rewrite Rmult_0_l, exp_0. ring.
  - assert (0 < q) by nra. assert (0 < p) by lra. assert (0 < q / p) by now apply Rdiv_lt_0_compat.
    rewrite <- ln_pow, exp_ln, <- Rpow_mult_distr by auto using pow_lt. f_equal. field. lra.
Qed.

Lemma pmf_tilt k m p :
  (0 < m)%nat -> (k <= m)%nat -> 0 <= p <= 1 -> pmf k m p <> 0 ->
  exp (INR m * kl (INR k / INR m) p) * pmf k m p = pmf k m (INR k / INR m).
Proof.
  intros Hm Hk Hp H. destruct (possible_count k m p Hm Hk H). apply lt_0_INR in Hm.
  assert (INR m * (INR k / INR m) = INR k) by (field; lra). set (q := INR k / INR m) in *. unfold pmf, kl.
  rewrite <- (power_tilt k (INR m) q p), <- (power_tilt (m - k) (INR m) (1 - q) (1 - p))
    by (rewrite ?minus_INR; easy || lra).
  rewrite Rmult_plus_distr_l, exp_plus. ring.
Qed.

(** * The log sum inequality *)

Lemma log_tangent a b t : 0 <= a -> 0 <= b -> (b = 0 -> a = 0) -> 0 < t -> (ln t + 1) * a - t * b <= a * ln (a / b).
Proof.
  intros [Ha | <-] Hb Hzero Ht; [| nra]. assert (0 < b) by lra.
  assert (Hexp : 1 + ln (t * b / a) <= t * b / a).
  { eapply Rle_trans; [apply exp_ineq1_le |]. rewrite exp_ln; [lra |]. apply Rdiv_lt_0_compat; nra. }
  rewrite ln_ratio, ln_mult in Hexp by nra. rewrite ln_ratio by easy.
  assert (t * b / a * a = t * b) by (field; lra). nra.
Qed.

Section LogSum.
  Context {I : Type} (xs : list I) (w a b : I -> R).
  Hypothesis terms : forall i, In i xs -> 0 <= w i /\ 0 <= a i /\ 0 <= b i /\ (b i = 0 -> a i = 0).
  Let A := sum xs (fun i => w i * a i).
  Let B := sum xs (fun i => w i * b i).

  Lemma log_sum_finite : B = 0 -> A = 0.
  Proof.
    intro. apply sum_zero. intros i Hi.
    assert (w i * b i <= B) by (apply (term_le_sum xs (fun i => w i * b i)); [intros j ?%terms; nra | easy]).
    apply terms in Hi as (? & ? & [? | ?] & Hzero); [replace (w i) with 0 by nra | rewrite Hzero by easy]; ring.
  Qed.

  Lemma log_sum : A * ln (A / B) <= sum xs (fun i => w i * (a i * ln (a i / b i))).
  Proof.
    assert (0 <= B) by (apply sum_nonneg; intros i ?%terms; nra).
    assert (0 <= A) as [HA | HA] by (apply sum_nonneg; intros i ?%terms; nra).
    - pose proof log_sum_finite. assert (Ht : 0 < A / B) by (apply Rdiv_lt_0_compat; lra).
      replace (A * ln (A / B)) with ((ln (A / B) + 1) * A + - (A / B) * B) by (field; lra).
      set (t := A / B) in *. unfold A, B. rewrite <- !sum_scale, <- sum_plus. apply sum_le.
      intros i (? & Ha & Hb & Hzero)%terms. pose proof (log_tangent _ _ t Ha Hb Hzero Ht). nra.
    - rewrite <- HA, sum_zero; [lra |]. intros i Hi.
      assert (w i * a i <= A) by (apply (term_le_sum xs (fun i => w i * a i)); [intros j ?%terms; nra | easy]).
      apply terms in Hi. rewrite <- Rmult_assoc. replace (w i * a i) with 0 by nra. ring.
  Qed.
End LogSum.

(** The joint convexity of kl, edges included. It replaces the false Jensen step in the proof of Lemma 5.3. *)
Lemma kl_convex {I} (xs : list I) Q q p :
  sum xs Q = 1 ->
  (forall i, In i xs -> 0 <= Q i /\ 0 <= q i <= 1 /\ 0 <= p i <= 1 /\ (p i = 0 -> q i = 0) /\ (p i = 1 -> q i = 1)) ->
  kl_at_most (sum xs (fun i => Q i * q i)) (sum xs (fun i => Q i * p i)) (sum xs (fun i => Q i * kl (q i) (p i))).
Proof.
  intros Hmass H.
  assert (flip : forall f, sum xs (fun i => Q i * (1 - f i)) = 1 - sum xs (fun i => Q i * f i)).
  { intro f. rewrite (sum_eq xs _ (fun i => Q i + -1 * (Q i * f i))), sum_plus, sum_scale by (intros; ring). lra. }
  pose proof (log_sum_finite xs Q q p ltac:(intros i ?%H; lra)) as at_0.
  pose proof (log_sum xs Q q p ltac:(intros i ?%H; lra)) as heads.
  pose proof (log_sum_finite xs Q (fun i => 1 - q i) (fun i => 1 - p i) ltac:(intros i ?%H; lra)) as at_1.
  pose proof (log_sum xs Q (fun i => 1 - q i) (fun i => 1 - p i) ltac:(intros i ?%H; lra)) as tails.
  cbv beta in at_1, tails. rewrite !flip in at_1, tails. repeat split; [lra | lra |].
  eapply Rle_trans; [apply (Rplus_le_compat _ _ _ _ heads tails) |].
  rewrite <- sum_plus. apply sum_le. intros. unfold kl. lra.
Qed.

(** The mean of f under Q exceeds ln Z by at most KL, if Z bounds the mean of exp f under P. *)
Lemma change_of_measure n P Q f Z :
  is_prior n P -> is_posterior n P Q -> 0 < Z -> total n (fun i => P i * exp (f i)) <= Z ->
  total n (fun i => Q i * f i) <= KL n Q P + ln Z.
Proof.
  intros [HP _] [HQ Hmass] HZ Hmean. assert (Ht : 0 < / Z) by now apply Rinv_0_lt_compat.
  assert (H : total n (fun i => Q i * f i + (1 - ln Z) * Q i)
              <= total n (fun i => Q i * ln (Q i / P i) + / Z * (P i * exp (f i)))).
  { apply sum_le. intros i Hi%below. destruct (HQ i Hi) as [HQi Hzero]. pose proof (exp_pos (f i)).
    pose proof (log_tangent _ _ (/ Z * exp (f i)) HQi (HP i Hi) Hzero ltac:(nra)) as T.
    rewrite ln_mult, ln_Rinv, ln_exp in T by easy. lra. }
  rewrite !sum_plus, !sum_scale, Hmass in H. assert (/ Z * Z = 1) by (field; lra). unfold KL. nra.
Qed.
