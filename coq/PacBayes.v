(** The PAC-Bayes bound (Theorem 5.1), first with the smaller constant xi in place of m + 1. *)

From Coq Require Import Reals List Lra Lia.
From Exactbound Require Import Binomial Definitions Sampling TestSet Divergence.
Open Scope R_scope.

Definition xi (m : nat) : R := total (S m) (fun k => pmf k m (INR k / INR m)).

Lemma xi_range m : (0 < m)%nat -> 1 <= xi m <= INR m + 1.
Proof.
  intro Hm. split.
  - replace 1 with (pmf 0 m (INR 0 / INR m))
      by (rewrite pmf_0; replace (1 - _) with 1 by (simpl; lra); apply pow1).
    apply (term_le_sum _ (fun k => pmf k m (INR k / INR m))); [| apply below; lia].
    intros k ?%below. apply pmf_nonneg, rate_range; lia.
  - apply Rle_trans with (total (S m) (fun _ => 1)); [| rewrite sum_const, seq_length, S_INR; lra].
    apply sum_le. intros k ?%below. apply pmf_at_most_1, rate_range; lia.
Qed.

Section PacBayes.
  Context {X : Type} (D : distribution (example X)) (n : nat) (c : nat -> classifier X) (P : nat -> R) (m : nat).
  Hypotheses (HD : is_distribution D) (HP : is_prior n P) (Hm : (0 < m)%nat).

  Let p i := true_error D (c i).
  Let q i s := INR (errors (c i) s) / INR m.
  Let moment s := total n (fun i => P i * exp (INR m * kl (q i s) (p i))).

  Lemma one_moment i : expect_sample D m (fun s => exp (INR m * kl (q i s) (p i))) <= xi m.
  Proof.
    unfold q. rewrite (errors_mean D HD (c i) m (fun k => exp (INR m * kl (INR k / INR m) (p i)))).
    apply sum_le. intros k ?%below. fold (p i). destruct (Req_dec (pmf k m (p i)) 0) as [-> | ?].
    - rewrite Rmult_0_r. apply pmf_nonneg, rate_range; lia.
    - right. apply pmf_tilt; [easy | lia | now apply true_error_range | easy].
  Qed.

  (** The counterpart of Lemma 5.2, for exp (m * kl) in place of the reciprocal of the binomial term. *)
  Lemma moment_small b d : xi m <= b -> 0 < d -> chance D m (fun s => moment s <= b / d) >= 1 - d.
  Proof.
    intros Hb Hd. pose proof (xi_range m Hm). destruct HP as [Hpos Hmass]. apply markov; try (easy || lra).
    - intro s. apply sum_nonneg. intros i ?%below. apply Rmult_le_pos; [auto | left; apply exp_pos].
    - unfold moment. rewrite sample_sum by easy.
      apply Rle_trans with (total n (fun i => xi m * P i)); [| rewrite sum_scale; nra].
      apply sum_le. intros i ?%below%Hpos. rewrite sample_scale. pose proof (one_moment i). nra.
  Qed.

  (** A classifier whose true error is 0 or 1 has just one possible count. This keeps every kl finite. *)
  Lemma counts_possible :
    chance D m (fun s => forall i, In i (seq 0 n) -> pmf (errors (c i) s) m (p i) <> 0) >= 1 - 0.
  Proof.
    rewrite <- (sum_zero (seq 0 n) (fun _ => 0)) at 1 by easy.
    apply (union_bound D HD m _ (fun i s => pmf (errors (c i) s) m (p i) <> 0)). intros i _.
    rewrite chance_not by easy. right. f_equal. unfold chance.
    rewrite (errors_mean D HD (c i) m (fun k => indicator (pmf k m (p i) = 0))).
    apply sum_zero. intros. fold (p i). by_events; lra.
  Qed.

  Lemma pac_bayes_with b d :
    xi m <= b -> 0 < d ->
    chance D m (fun s => forall Q, is_posterior n P Q ->
      kl_at_most (total n (fun i => Q i * q i s)) (total n (fun i => Q i * p i)) ((KL n Q P + ln (b / d)) / INR m))
    >= 1 - d.
  Proof.
    intros Hb Hd. replace (1 - d) with (1 - (0 + d)) by ring.
    apply (chance_weaken D HD _ _ _ _ (chance_and D HD _ _ _ _ _ counts_possible (moment_small b d Hb Hd))).
    intros s Hs [Hpossible Hmoment] Q HQ.
    destruct (kl_convex (seq 0 n) Q (fun i => q i s) p (proj2 HQ)) as (at_0 & at_1 & Hkl).
    { intros i Hi. pose proof (errors_at_most (c i) s) as Hk. rewrite Hs in Hk.
      split; [now apply HQ, below |]. split; [now apply rate_range |]. split; [now apply true_error_range |].
      apply possible_count; auto. }
    repeat split; [easy | easy |]. apply (Rle_trans _ _ _ Hkl).
    pose proof (xi_range m Hm). pose proof (lt_0_INR m Hm).
    apply (change_of_measure n P Q _ _ HP HQ) in Hmoment; [| apply Rdiv_lt_0_compat; lra].
    rewrite (sum_eq _ _ (fun i => INR m * (Q i * kl (q i s) (p i)))), sum_scale in Hmoment by (intros; ring).
    apply Rmult_le_reg_l with (INR m); [easy |]. apply (Rle_trans _ _ _ Hmoment). right. field. lra.
  Qed.
End PacBayes.
