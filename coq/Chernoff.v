(** The relative entropy Chernoff bound (Lemma 3.5). *)

From Coq Require Import Reals Lra Lia.
From Exactbound Require Import Binomial Definitions Divergence.
Open Scope R_scope.

(** Markov's inequality for t ^ errors, whose mean is the m-th power of that of one coin. *)
Lemma tail_by_moment p t m : 0 <= p <= 1 -> 0 <= t <= 1 -> forall k, cdf k m p * t ^ k <= (p * t + (1 - p)) ^ m.
Proof.
  intros Hp Ht. induction m; intro k.
  - rewrite cdf_all by lia. pose proof (pow_incr t 1 k Ht) as H. rewrite pow1 in H. simpl. lra.
  - destruct k.
    + rewrite cdf_0, pow_O, Rmult_1_r. apply pow_incr. nra.
    + rewrite cdf_step. pose proof (IHm k). pose proof (IHm (S k)). assert (0 <= p * t) by nra. simpl pow in *. nra.
Qed.

Lemma chernoff_holds k m p :
  (0 < m)%nat -> INR k / INR m < p < 1 -> cdf k m p <= exp (- INR m * kl (INR k / INR m) p).
Proof.
  intros Hm%lt_0_INR Hp. assert (Hk : INR k = INR m * (INR k / INR m)) by (field; lra).
  set (q := INR k / INR m) in *. assert (0 <= q) as [Hq | Hq] by (pose (pos_INR k); nra).
  - (* The t that makes the bound least. *)
    set (t := q * (1 - p) / (p * (1 - q))).
    assert (0 < t) by (apply Rdiv_lt_0_compat; nra).
    assert (t * (p * (1 - q)) = q * (1 - p)) by (unfold t; field; lra).
    assert (t <= 1) by (apply Rmult_le_reg_r with (p * (1 - q)); nra).
    apply Rmult_le_reg_r with (t ^ k); [now apply pow_lt |].
    eapply Rle_trans; [apply tail_by_moment; lra | right].
    replace (p * t + (1 - p)) with ((1 - p) / (1 - q)) by (unfold t; field; lra).
    rewrite <- !Rpower_pow by (easy || apply Rdiv_lt_0_compat; lra). unfold Rpower, kl, t.
    rewrite <- exp_plus, Hk, !ln_ratio, !ln_mult by nra. f_equal. ring.
  - replace k with 0%nat by (apply INR_eq; simpl; nra). rewrite cdf_0, <- Rpower_pow by lra.
    unfold Rpower, kl. rewrite <- Hq, Rminus_0_r, (ln_ratio 1), ln_1 by lra. right. f_equal. ring.
Qed.
